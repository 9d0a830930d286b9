"""The choices that people are put together from. A look holds each by its number."""

HAIR = (
    "shaved", "receding", "crop", "quiff", "curls", "pixie", "bun", "ponytail",
    "bob", "long", "waves", "braids", "headscarf", "afro",
)  # fmt: skip
TOPS = ("blouse", "tee", "shirt", "jumper", "hoodie", "jacket", "coat")
"""From the shortest sleeves to the longest. The blouse and the shirt are tucked in."""
BOTTOMS = ("trousers", "shorts", "skirt", "midi")
PATTERNS = ("plain", "stripes", "band", "checks", "dots", "denim")
BEARDS = ("shaven", "stubble", "moustache", "beard")
HATS = ("bareheaded", "cap", "beanie", "sunhat")
GLASSES = ("unaided", "round_glasses", "square_glasses")
BAGS = ("unladen", "backpack", "satchel")

STYLES = {
    "hair": HAIR,
    "top": TOPS,
    "bottom": BOTTOMS,
    "pattern": PATTERNS,
    "beard": BEARDS,
    "hat": HATS,
    "glasses": GLASSES,
    "bag": BAGS,
}

ODDS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "hair": ((2, 0, 5, 5, 3, 2, 0.5, 0, 0, 0, 0, 1, 0, 0.6),
             (0, 0, 0, 0, 1, 2, 4, 4, 4, 4, 4, 2, 1.5, 2)),
    "top": ((0, 4, 4, 3, 3, 3, 2), (5, 3, 2, 3, 2, 3, 2)),
    "bottom": ((5, 1, 0, 0), (6, 1, 2, 2)),
    "pattern": ((10, 2, 1, 3, 0, 0), (10, 2, 1, 1, 2, 0)),
    "beard": ((10, 4, 1, 4), (1, 0, 0, 0)),
    "hat": ((15, 2, 1.5, 0.7), (18, 1, 1.3, 1.3)),
    "glasses": ((8, 1, 1), (8, 1.2, 0.8)),
    "bag": ((7, 2, 1), (6, 1.5, 3)),
}  # fmt: skip
"""The odds of each style, among men and among women."""
