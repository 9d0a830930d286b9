"""A world's fonts and the system's: reading, finding, storing and warning."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby.cli.check.world import describe_world
from passerby.codec.world import pack_world, unpack_world
from passerby.render.scenery.props import text_or_clock_hands
from passerby.ui import cards
from passerby.ui.text import fallback, paint, system_fonts
from passerby.ui.text.system_fonts import SYSTEM_FONTS, load_index
from passerby.ui.text.world_text import font_warnings, prepare_fonts
from tests.support.fonts import PRIVATE, bar_font, needs_fonts
from worlds import WorldError, load_world
from worlds.model import fonts

FONT = bar_font(f"a{PRIVATE}")
WORLD = f"""
prop = [{{ kind = "sign", at = [5, 5], text = "{PRIVATE}" }}]
ground.area = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"
"""
ASKER = f"""
[[npc]]
name = "rosa"
at = [10, 10]
rule = [{{ on = "engaged", do = ["ask offer"] }}]
question = [{{ name = "offer", say = "Deal?", answer = [{{ reply = "{PRIVATE}" }}] }}]
"""


@pytest.fixture(autouse=True)
def no_world_fonts():
    fallback.use_fonts(())
    yield
    fallback.use_fonts(())


@pytest.fixture
def unindexed(monkeypatch):
    """The system's fonts as they are when a program starts."""
    for name, value in vars(system_fonts.SystemFonts()).items():
        if name != "_ranked":
            monkeypatch.setattr(SYSTEM_FONTS, name, value)


def world_with(font, folder, name="own.ttf"):
    (folder / "own.ttf").write_bytes(font)
    (folder / "w.toml").write_text(f"{WORLD}text.fonts = ['{name}']", "utf-8")
    return folder / "w.toml"


def test_a_sent_world_draws_its_sign_in_its_own_font(tmp_path):
    record, files = pack_world(load_world(world_with(FONT, tmp_path, tmp_path / "own.ttf")), ())
    assert tmp_path.name not in repr(files)
    (tmp_path / "own.ttf").unlink()
    prepare_fonts(unpack_world(record, files, scripts=False))
    (sign,) = text_or_clock_hands("door", PRIVATE, 12)
    corners = sign.vertices["position"]
    _, width, height = corners.max(axis=0) - corners.min(axis=0)
    assert width / height == pytest.approx(4, rel=0.1)


def test_check_names_the_letters_that_no_font_has_and_the_mend(tmp_path):
    file = world_with(bar_font("a"), tmp_path)
    report = describe_world(str(file), None)
    assert "no font here has U+10FFFD" in report and "[text] fonts" in report
    assert "no font" not in describe_world(str(world_with(FONT, tmp_path)), None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is not a font"),
        (b"<html>", "it is not a font"),
        (b"wOF2" + FONT, "it is a web font"),
        (FONT[:20], "the font is damaged: it is cut short"),
        (FONT[:-20], "the font is damaged: it is cut short"),
        (FONT.replace(b"cmap", b"xxxx"), "the font is damaged: its letters cannot be found"),
        (FONT.replace(b"glyf", b"xxxx"), "the font has no outlines"),
    ],
    ids=range(7),
)
def test_a_bad_font_is_refused_by_name(content, cause, tmp_path):
    with pytest.raises(WorldError, match=rf"w\.toml: text, fonts, own\.ttf: {cause}"):
        load_world(world_with(content, tmp_path))


def test_fonts_have_one_limit_between_them(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "MAX_BYTES", len(FONT) + 1)
    world_with(FONT, tmp_path)
    with pytest.raises(WorldError, match="over the limit"):
        fonts.read_fonts(["own.ttf", "own.ttf"], tmp_path)


@given(st.dictionaries(st.integers(0, len(FONT) - 1), st.integers(0, 255), max_size=12))
def test_a_font_with_changed_bytes_is_refused_or_painted(tmp_path, changes):
    (tmp_path / "own.ttf").write_bytes(bytes(changes.get(k, byte) for k, byte in enumerate(FONT)))
    try:
        fallback.use_fonts(fonts.read_fonts(["own.ttf"], tmp_path))
    except WorldError:
        return
    assert paint("aa", True).width <= 1000
    text_or_clock_hands("door", "a", 12)


def test_replies_are_checked_too(tmp_path):
    (tmp_path / "w.toml").write_text(WORLD.replace(PRIVATE, "Exit") + ASKER, "utf-8")
    (warning,) = font_warnings(load_world(tmp_path / "w.toml"))
    assert warning.startswith("the reply")


def test_a_latin_world_never_looks_for_the_system_s_fonts(unindexed):
    prepare_fonts(load_world("lab"))
    cards.speech("Grüße, señor — that’s 3 €…")
    assert SYSTEM_FONTS.index is None and not SYSTEM_FONTS.is_loading


@needs_fonts
def test_a_frame_leaves_a_gap_until_the_index_is_ready(unindexed, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(system_fonts, "load_index", lambda: may_finish.wait(30) and load_index())
    with SYSTEM_FONTS.waiting(False):
        early = cards.name_tag("小李")
        assert paint("小李", True).getbbox() is None
    may_finish.set()
    SYSTEM_FONTS.find("小", True)
    assert paint("小李", True).getbbox() and cards.name_tag("小李").width > early.width


@needs_fonts
def test_the_index_is_kept_until_a_font_is_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSERBY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    first = load_index()
    with monkeypatch.context() as patch:
        patch.setattr(system_fonts.subprocess, "run", None)
        assert load_index() == first
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/bars.ttf").write_bytes(FONT)
    (tmp_path / "fonts/broken.ttf").write_bytes(FONT[:40])
    assert [font.family for font in set(load_index().fonts) - set(first.fonts)] == ["Bars"]
