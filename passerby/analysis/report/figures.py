"""What the report's figures share: their style, and becoming a picture in the page."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

INK, FAINT = "#22282f", "#6b7480"
ORANGE, GREEN = "#d9531e", "#1c8a66"
USERS = (ORANGE, "#7a4fa0", GREEN, "#b8860b", "#c2458f", INK)
ZONE_COLOURS = {"intimate": "#f0b4a8", "personal": "#f8d9b0", "social": "#f7f0cf"}
TEXT_BOX = {"boxstyle": "round,pad=0.12", "facecolor": "white", "alpha": 0.85, "lw": 0}
STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name may have dollar signs in it
    "svg.fonttype": "none",  # the browser has letters that our font lacks
    "svg.hashsalt": "passerby",
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-9, 12),
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


@contextmanager
def report_style() -> Iterator[None]:
    """Draws in the report's style, whatever the reader's own matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def as_data_url(figure: Figure) -> str:
    """The figure as a data: URL. As an image, and not inline, an SVG can run and fetch nothing."""
    content = io.BytesIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(content, format="svg", dpi=170, metadata=metadata)
    return "data:image/svg+xml;base64," + base64.b64encode(content.getvalue()).decode()


def label(text: object, most: int = 18) -> str:
    """Text on one short line, and without the control characters that XML forbids."""
    plain = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return plain if len(plain) <= most else plain[: most - 1] + "…"
