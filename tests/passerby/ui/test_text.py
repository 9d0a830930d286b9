"""Ordering, shaping, breaking and painting text, against FriBiDi and Pillow's Raqm."""

import ctypes.util

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, features
from scipy.ndimage import distance_transform_edt

from passerby.ui import cards
from passerby.ui.text import OVERHANG, missing_letters, paint, shortened, width_of, wrapped
from passerby.ui.text.bidi import embedding_levels
from passerby.ui.text.fallback import use_fonts
from passerby.ui.text.painting import BASELINE, PAINTED_HEIGHT
from passerby.ui.text.segments import han_language
from passerby.ui.text.shaping import shaped
from passerby.ui.text.typeface import our_file
from tests.support.fonts import FOLDER, PRIVATE, bar_font, needs_fonts

needs_fribidi = pytest.mark.skipif(not features.check("raqm"), reason="needs FriBiDi")
NOTO = FOLDER / "noto"


@pytest.fixture(autouse=True)
def no_world_fonts():
    use_fonts(())
    yield
    use_fonts(())


def fribidi_levels(line):
    fribidi = ctypes.CDLL(ctypes.util.find_library("fribidi"))
    codes = (ctypes.c_uint32 * len(line))(*map(ord, line))
    levels = (ctypes.c_int8 * len(line))()
    by_first_letter = ctypes.byref(ctypes.c_uint32(0x40))
    fribidi.fribidi_log2vis(codes, len(line), by_first_letter, None, None, None, levels)
    return list(levels)


@needs_fribidi
@settings(max_examples=100)
@given(st.text("ab\u05d0\u0628\u06281\u0663 +,.$!()[]\u200f\u200e", min_size=1, max_size=14))
@example("\u05d0 12.50 (a) \u0628\u0651 3% [b (\u05d0)]!")
@example("a \u05d0 (\u05d1) 1,2 \u0663,\u0663")
def test_each_character_runs_the_way_that_fribidi_says(line):
    assert embedding_levels(line) == fribidi_levels(line)


@needs_fonts
@needs_fribidi
@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("Grüße, Γειά! Привет, office", our_file(False)),
        ("مرحبا بكم، السعر 25 (دينار)!", our_file(False)),
        ("זה עולה 12.50 בשוק Tel Aviv (היום)!", our_file(False)),
        ("ہیں۔کیسے", NOTO / "NotoSansArabic-Regular.ttf"),
        ("क्षत्रियकिताबहिन्दी", NOTO / "NotoSansDevanagari-Regular.ttf"),
        ("ที่นี่มีน้ำผึ้งญี่ปุ่น", NOTO / "NotoSansThai-Regular.ttf"),
        ("கொடுவணக்கம்", NOTO / "NotoSansTamil-Regular.ttf"),
        ("ខ្ញុំជំរាបសួរ", NOTO / "NotoSansKhmer-Regular.ttf"),
        ("你好こんにちは안녕", FOLDER / "wqy/wqy-microhei.ttc"),
    ],
)
def test_ink_lies_where_raqm_and_freetype_put_it(line, file):
    use_fonts((file.read_bytes(),))
    ours = paint(line, False)
    # Four times as large, so that hinting moves nothing.
    judged = Image.new("L", (4 * ours.width, 4 * ours.height))
    start = 4 * OVERHANG, 4 * (ours.height // 2 + BASELINE)
    ImageDraw.Draw(judged).text(start, line, 255, ImageFont.truetype(file, 160), "ls")
    inks = np.array(ours), np.array(judged.reduce(4))
    for one, other in (inks, inks[::-1]):
        assert distance_transform_edt(other < 60)[one > 128].max() < 1.5


@needs_fonts
def test_each_script_in_a_line_finds_a_system_font_and_a_word_keeps_to_one():
    line = "Hi 你好 한국 हिन्दी ไทย 👩‍🚀 کیسے"
    glyphs = shaped(line, False).glyphs
    assert not missing_letters(line) and all(glyph.number for glyph in glyphs)
    families = {line[glyph.source]: glyph.typeface.family for glyph in glyphs}
    assert families["H"] == "DejaVu Sans" and families["ไ"] == "Noto Sans Thai"
    assert families["ک"] == families["ے"] != "DejaVu Sans", "ours has only the first of these"
    assert sum(glyph.typeface.has_pictures for glyph in glyphs) == 1, "the emoji is joined"
    assert np.count_nonzero(paint("👋", False)) > 300
    assert missing_letters(f"a{PRIVATE}\n\u200d") == PRIVATE


@needs_fonts
def test_stacked_letters_get_a_taller_picture_and_are_not_cut_off():
    assert paint("Ågjy", False).height == PAINTED_HEIGHT
    tall = np.array(paint("བསྒྲུབས", False))
    assert len(tall) > PAINTED_HEIGHT and not tall[[0, -1]].any()


@pytest.mark.parametrize("coloured", [False, True])
def test_a_world_s_font_comes_first_and_ours_fills_in(coloured):
    before = cards.label("", "a").width
    usual = width_of("б", 40)
    use_fonts((bar_font("a", coloured=coloured),))
    assert width_of("aб", 40) == 80 + usual
    assert np.array(paint("a", False)).sum() / 255 == pytest.approx(80 * 20, rel=0.05)
    assert cards.label("", "a").width > before


def test_digits_are_not_taken_from_a_font_that_has_no_alphabet():
    usual = width_of("1 2", 40)
    use_fonts((bar_font(f"12 {PRIVATE}"),))
    assert width_of("1 2", 40) == usual and width_of(PRIVATE, 40) == 80


@needs_fonts
@pytest.mark.parametrize(
    ("lines", "room"),
    [
        (["今天很", "甜。好吃"], 4.2),  # no line opens with a stop
        (["あいう", "ちょっと"], 4.2),  # nor with a small kana
        (["สวัสดีครับ", "ยินดีต้อนรับ"], 5.5),
        (["무화과", "사세요"], 5.5),
        (["שלום לכולם", "\u200fAviv היום"], 5.5),
        (["one two", "three"], 5),
    ],
)
def test_lines_break_where_their_language_allows(lines, room):
    between = " " if lines[0][0] in "무שo" else ""
    assert wrapped(between.join(lines).replace("\u200f", ""), 20, 20 * room) == lines


@given(st.text(st.characters(max_codepoint=0x1FAFF) | st.sampled_from("a 你בِ\ud800"), max_size=30))
def test_any_text_is_painted_and_wrapping_it_loses_no_letter(words):
    def letters(text):
        return [letter for letter in text if not letter.isspace() and letter not in "\u200e\u200f"]

    lines = wrapped(words, 10, 120)
    assert letters("".join(lines)) == letters(words)
    assert all(width_of(line, 10) <= 120 for line in lines)
    assert width_of(shortened(words, 10, 120), 10) <= 120
    paint(words, True)


@pytest.mark.parametrize(
    ("words", "likeliest", "language"),
    [
        ("欢迎", "ja", "zh-Hans"),
        ("歡迎光臨", "", "zh-Hant"),
        ("駅前", "", "ja"),
        ("出口", "ja", "ja"),
        ("出口です", "zh-Hans", "ja"),
        ("Exit", "ja", ""),
    ],
)
def test_han_is_written_as_its_language_writes_it(words, likeliest, language):
    assert han_language(words, likeliest) == language
