import logging

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, caplog):
    """A server outlives a fault of its own, so that one would otherwise pass unseen."""
    monkeypatch.chdir(tmp_path)
    yield
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
