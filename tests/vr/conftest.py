import os
import shutil
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest
from vr.steamvr_room import SteamVrRoom, build_runtime


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("the stand-in for SteamVR needs Linux and a C compiler")
    return build_runtime(tmp_path_factory.mktemp("steamvr"))


@pytest.fixture
def steamvr(gl, models, stand_in, tmp_path, request):
    own_time = bool(request.node.get_closest_marker("own_time"))
    with closing(SteamVrRoom(tmp_path, stand_in, own_time=own_time)) as room:
        yield room


@pytest.fixture
def monado(gl, models, new_display, tmp_path):
    root = os.environ.get("PASSERBY_TEST_MONADO")
    if not (root and find_spec("xr")):
        pytest.skip("needs the extra openxr, and PASSERBY_TEST_MONADO from .ci/fetch-monado")
    from vr.monado_room import MonadoRoom

    room = MonadoRoom(tmp_path, Path(root).resolve(), new_display())
    with closing(room.start_service(new_display("960x540"))):
        yield room


@pytest.fixture(params=["steamvr", "monado"])
def room(request):
    return request.getfixturevalue(request.param)
