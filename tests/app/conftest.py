import os

import pytest

from support.app import Organisation
from support.databases import postgres_database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    if request.param == "sqlite":
        yield ""
    else:
        yield request.getfixturevalue("postgres_url")


@pytest.fixture
def postgres_url():
    if "TEST_POSTGRES_URL" not in os.environ and "CI" not in os.environ:
        pytest.skip("Set TEST_POSTGRES_URL to a PostgreSQL server on which the tests may create databases.")
    with postgres_database(os.environ["TEST_POSTGRES_URL"]) as url:
        yield url


@pytest.fixture
def org(tmp_path):
    with Organisation(tmp_path) as organisation:
        yield organisation
        assert organisation.github.violations == []


@pytest.fixture
def org_on_each_store(org, database_url):
    org.variables["CODE_CONTEXT_DATABASE_URL"] = database_url
    return org
