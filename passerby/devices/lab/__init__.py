"""Lab gear: trackers, buttons and analogs over VRPN, and avatar stages over Ubi-Interact."""
