"""Handshakes and high fives."""
