"""Matching another rig's bones to our skeleton, and carrying poses and clips between them."""
