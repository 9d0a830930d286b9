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
