"""Every number of the two attention models.

The stages are those of Carroll (2022), "Attention and Communication in Virtual Worlds", which gives
no figures. Those below are our choices, and nobody has tried them in a headset.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=600)]
Metres: TypeAlias = Annotated[float, Meta(ge=0, le=100)]
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Social: TypeAlias = Literal["ignore", "avoid", "glance", "interact"]
Cone: TypeAlias = Annotated[float, Meta(ge=0, le=90)]
Degrees: TypeAlias = Annotated[float, Meta(ge=0, le=180)]


class AttentionSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the forgiving model."""

    head_cone: Cone = 10.0
    """Degrees by which the head may point past someone and still select them. A body spans under
    2° either way at 8 m, and heads wobble. Raise it and people you did not mean will look back."""
    eye_cone: Cone = 5.0
    """The same for tracked eyes, which are more exact."""
    engaged_cone: Cone = 18.0
    """Degrees by which the gaze may stray from an engaged NPC before it counts as looking away."""
    switch_margin: Cone = 4.0
    """Degrees by which someone else must be nearer the gaze to take it from the current target."""
    body_radius: Annotated[float, Meta(gt=0, le=2)] = 0.25
    """Metres round an NPC's axis that count as its body, for being looked at."""
    blocking_radius: Annotated[float, Meta(ge=0, le=2)] = 0.15
    """Metres round a passer-by's axis that hide a face behind. That delays an engagement but
    never breaks one."""

    facing_test: Literal["direction", "forwards"] = "direction"
    """What the NPC's forward vector is compared with: the direction to the user, or the reverse of
    the user's own forward vector."""
    facing_to_begin: Degrees = 90.0
    """Degrees within which an NPC must face the user to notice them. 90 is a dot product of 0."""
    facing_to_continue: Degrees = 110.0
    """The same, once the dwell has begun. It is not checked once engaged."""

    hold_to_notice: Seconds = 0.2
    """Seconds of gaze before the NPC returns it: about the time that eyes take to react."""
    hold_to_engage: Seconds = 1.2
    """Seconds of gaze before the NPC stops and turns. Passing glances last about 0.5."""
    blink_allowance: Seconds = 0.4
    """Seconds of lost gaze for which the dwell only pauses. Blinks last 0.1 to 0.4."""
    dwell_decay: Annotated[float, Meta(gt=0, le=1e6)] = 2.0
    """Seconds of dwell that are lost each second after that."""
    look_away_grace: Seconds = 1.0
    """Seconds an engaged NPC waits after you look away. Raise it and goodbyes feel sticky."""
    stroke_holds: bool = True
    """Whether the addressee is kept until a stroke ends, for people who watch their own hand."""
    allows_hands_free: bool = True
    """Whether a user who asks for it may gesture with no button held."""
    reply_finishes: bool = True
    """Whether a response runs to its end after the NPC is released."""

    engage_range: Metres = 8.0
    """Metres within which an NPC can notice you."""
    release_range: Metres = 10.0
    """Metres beyond which an NPC lets go."""
    approach_to: Metres = 1.2
    """Metres from you at which an approaching NPC stops."""
    personal_space: Metres = 0.5
    """Metres within which an engaged NPC steps back from you."""
    noticed_pace: Share = 0.45
    """The share of its speed at which an NPC walks once it has noticed you. At 1, two walkers may
    have passed each other before the dwell is up."""

    bystanders: bool = True
    """Whether anyone but the engaged NPC glances at you or answers you."""
    may_walk_off: bool = True
    """Whether an NPC may end an engagement, when its patience runs out or a rule says so."""

    social: Social = "interact"
    """How far people heed users: not at all, by steering round them, by looking too, or fully.
    After Kyriakou, Pan and Chrysanthou (2017), "Interaction with virtual crowd in immersive and
    semi-immersive virtual reality systems"."""
    starers: Share = 0.0
    """The share of people who stare at a user for as long as they can."""
    named_only: bool = False
    """Whether only named NPCs return a gaze or take a gesture. The crowd then just passes by."""

    @property
    def looks(self) -> bool:
        """Whether people look at users at all."""
        return self.social in ("glance", "interact")

    def __post_init__(self) -> None:
        if self.release_range < self.engage_range:
            raise ValueError(
                f"release_range is {self.release_range:g}; set it to at least engage_range"
            )
        if self.approach_to < self.personal_space:
            raise ValueError(
                f"approach_to is {self.approach_to:g}; set it to at least personal_space"
            )


MODELS = {
    "forgiving": AttentionSettings(),
    "strict": AttentionSettings(
        head_cone=0.0,
        eye_cone=0.0,
        engaged_cone=0.0,
        switch_margin=0.0,
        facing_test="forwards",
        facing_to_continue=90.0,
        blink_allowance=0.0,
        dwell_decay=1e6,
        look_away_grace=0.0,
        stroke_holds=False,
        allows_hands_free=False,
        reply_finishes=False,
        noticed_pace=1.0,
        bystanders=False,
        may_walk_off=False,
    ),
}
