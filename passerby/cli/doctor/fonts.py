"""Which of the most widely used scripts this machine's fonts can draw."""

import sys

from passerby.cli.doctor.finding import Finding
from passerby.ui.text.fallback import OUR_FONTS

SAMPLES = {
    "Chinese": "们們",
    "Japanese": "あア",
    "Korean": "한",
    "Devanagari": "क",
    "Bengali": "ক",
    "Tamil": "க",
    "Telugu": "క",
    "Urdu": "ے",
    "Thai": "ก",
    "Ethiopic": "አ",
    "emoji": "👋",
}


def examine_fonts() -> Finding:
    lacking = [name for name, letters in SAMPLES.items() if OUR_FONTS.missing_letters(letters)]
    if not lacking:
        return Finding("ok", "fonts", f"found for {', '.join(SAMPLES)}")
    mend = "Install a font for each that you need."
    if sys.platform == "linux":
        mend = "On Debian: sudo apt install fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji"
    return Finding("note", "fonts", f"none installed for {', '.join(lacking)}. {mend}")
