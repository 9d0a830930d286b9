"""The things that people carry, push or ride in. A snapshot holds each by its number.

Their measures are shared by the poses and the meshes, in metres at the skeleton's size. Those in a
hand are from the middle of the left palm, with the fingers along x and the thumb along z.
"""

import math

ITEMS = (
    "nothing", "phone", "call", "cup", "sip", "shopping", "luggage", "stick", "pram", "wheelchair",
)  # fmt: skip
"""`phone` is one that is read, and `call` one that is held to the ear. `sip` is a cup, which is at
the lips at a weight of 0, and back where it is carried at 1."""
NOTHING, PHONE, CALL, CUP, SIP, SHOPPING, LUGGAGE, STICK, PRAM, WHEELCHAIR = range(len(ITEMS))
PORTABLE = {ITEMS[item]: item for item in (PHONE, CUP, SHOPPING, LUGGAGE, STICK)}
"""Those that can change hands, by name."""

IN_FIST = (0.019, -0.008, 0.0)
"""The middle of a handle that the fingers are closed round."""
PHONE_IN_HAND, CALL_IN_HAND = (0.03, -0.012, 0.022), (0.045, -0.018, 0.014)
PHONE_SLANT, CALL_SLANT = math.radians(35), math.radians(68)
"""Of a phone's length, from the thumb toward the fingers."""
CUP_IN_HAND = (0.015, -0.035, 0.012)
PARCEL_IN_HAND = (0.03, 0.03, 0.015)
"""From the right palm. A parcel stands for any other thing, while it is handed over."""

BAG_DROP = 0.42
"""From a shopping bag's handles to its bottom."""
STICK_LENGTH = 0.81
"""From the tip to the middle of the handle."""
LUGGAGE_WHEEL = 0.04
"""The radius."""
LUGGAGE_HANDLE = 0.84
"""From the axle, before it is drawn out."""
PRAM_HANDLE = (0.33, 0.15, 1.0)
"""Where the left hand holds it."""
CHAIR_AXLE = (-0.04, 0.0, 0.3)
RIM_RADIUS, RIM_ASIDE = 0.26, 0.3
"""Of the rims that a wheelchair is pushed by."""
