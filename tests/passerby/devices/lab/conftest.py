from contextlib import ExitStack, closing

import pytest

from passerby.devices.lab import link
from passerby.devices.lab.gear import open_gear
from passerby.devices.lab.gear_config import read_gear_config
from tests.support.lab.vrpn_server import VrpnServer


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(link, "RETRY", 0.02)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def server(stack):
    return stack.enter_context(closing(VrpnServer()))


@pytest.fixture
def gear_file(server, write):
    """Whatever TOML is given, with the server as its source."""

    def gear_file(tables="", stale=30):
        source = f'[[source]]\nserver = "127.0.0.1:{server.port}"'
        return write("gear.toml", f"stale = {stale}\n{source}\n{tables}")

    return gear_file


@pytest.fixture
def run_gear(stack):
    def run_gear(path):
        gear = stack.enter_context(open_gear(read_gear_config(path)))
        gear.start()
        return gear

    return run_gear
