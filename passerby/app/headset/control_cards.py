"""What someone in a headset is told of the controls, with controllers or with bare hands."""

from passerby.settings import Settings
from passerby.ui.cards import Rows

LOOK = ("Look", "hold someone's eye to stop them")
FREELY = ("No button", "wave, beckon, nod, point, thumbs up, offer a hand")
AIR_STICK = (
    ("Middle pinch", "thumb to middle finger; push away to teleport,"),
    ("", "pull sideways to turn, or lift for the menu"),
)
BESIDE_THE_MENU = (("Pinch", "thumb to forefinger, to choose"), *AIR_STICK)
REPLY_HINTS = {False: "aim, and pull the trigger", True: "aim your hand, and pinch"}
"""With controllers, and with bare hands."""
PULLS = ("Now move", "away: teleport  ·  sideways: turn  ·  up: menu")


def controls(settings: Settings, *, bare: bool, hands_free: bool) -> Rows:
    """The few that a newcomer needs. With `hands_free`, body language needs no button."""
    drawn = "hold it and draw a V" if hands_free else "hold it and wave"
    first = (LOOK, FREELY) if hands_free else (LOOK,)
    if bare:
        return (*first, ("Pinch", f"thumb to forefinger; {drawn}"), *AIR_STICK)
    main = settings.main_hand.capitalize()
    other = "Left" if main == "Right" else "Right"
    turning = "sideways turns, forward teleports"
    if settings.travel == "stick":
        sticks = [(f"{other} stick", "walk"), (f"{main} stick", turning)]
    else:
        sticks = [("Either stick", turning)]
    return (
        *first,
        ("Grip", "point; with a finger on the trigger, thumbs up"),
        ("Trigger", drawn),
        *sticks,
        ("A or X", "call out; on a wand, tap the grip"),
        ("B, Y or Menu", "the menu; hold it to recentre"),
    )


def help_page(settings: Settings, *, bare: bool, hands_free: bool) -> Rows:
    """The controls, and what to do when they seem not to work."""
    if bare:
        advice = "No pinch?", "hold it in view, with the palm away from you"
    else:
        advice = "Trackpad", "press its edge, in place of a stick"
    darkness = "Darkness", "your head is in a wall: step back"
    return (*controls(settings, bare=bare, hands_free=hands_free), advice, darkness)
