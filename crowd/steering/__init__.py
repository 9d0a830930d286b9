"""How agents move in one tick: neighbours, acceleration, groups, giving way and contact."""
