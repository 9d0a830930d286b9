"""Shared worlds: the server, the relay, the client, and the protocol between them."""
