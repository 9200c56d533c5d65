import pytest

from support.indexes import index_of
from support.repos import Repo
from support.shop import SHOP


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("shop"))
    odd = {"Makefile": "all:\n", "app/[id]/a page.txt": "one\r\ntwo", "logo.png": b"\0\1", "empty.txt": ""}
    repo.commit({**SHOP, **odd, "settings.ini": "retry_limit = 3\n", "NOTES.md": "`noted_only`\n"})
    return repo


@pytest.fixture(scope="package")
def index(shop):
    return index_of(shop)
