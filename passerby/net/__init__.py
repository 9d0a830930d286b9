"""Shared worlds: the server, the relay, a guest's end, and the protocol between them."""
