import pytest

from code_context import pipeline
from code_context.settings.model import ModelSettings
from support.shop import SHOP


@pytest.fixture
def shop(repo):
    (repo.path / ".git/info/exclude").write_text(".code-context\n")
    repo.commit(SHOP)
    return repo


@pytest.fixture
def analyze(shop):
    def run(model=None, **request):
        return pipeline.analyze(shop.workspace(), pipeline.Request(**request), model or ModelSettings())

    return run


@pytest.fixture
def output(shop):
    def read():
        folder = shop.path / ".code-context"
        return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.*") if path.is_file()}

    return read
