import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is left with one of them at the end."""
    slowest = {"test_build_scripts.py", "test_examples.py"}
    items.sort(key=lambda item: item.path.name not in slowest)


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("SRL_TEST_DATA")
    if not folder:
        pytest.skip("set SRL_TEST_DATA to the folder that holds corpora/ and inputs/")
    return Path(folder)


@pytest.fixture(scope="session")
def corpora(shared):
    return shared / "corpora"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
