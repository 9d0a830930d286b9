"""The things that people carry, push or ride in. A snapshot holds each by its number."""

ITEMS = ("nothing", "phone", "call", "cup", "shopping", "luggage", "stick", "pram", "wheelchair")
"""`phone` is one that is read, and `call` one that is held to the ear."""
NOTHING, PHONE, CALL, CUP, SHOPPING, LUGGAGE, STICK, PRAM, WHEELCHAIR = range(len(ITEMS))
