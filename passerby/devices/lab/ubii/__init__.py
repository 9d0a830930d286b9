"""Ubi-Interact: a client of its master node, for the three topics of an avatar."""
