import os
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest


@pytest.fixture
def monado(gl, meshes, new_display, tmp_path):
    root = os.environ.get("PASSERBY_TEST_MONADO")
    if not (root and find_spec("xr")):
        pytest.skip("needs the extra openxr, and PASSERBY_TEST_MONADO from .ci/fetch-monado")
    from tests.support.vr.monado_room import MonadoRoom

    room = MonadoRoom(tmp_path, Path(root).resolve(), new_display())
    with closing(room.start_service(new_display("960x540"))):
        yield room


@pytest.fixture(params=["steamvr", "monado"])
def room(request):
    return request.getfixturevalue(request.param)
