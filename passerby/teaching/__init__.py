"""Recording, importing, judging and keeping the user's own gestures."""
