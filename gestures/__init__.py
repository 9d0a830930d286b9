"""Strokes, the $P recognizer and template files. This package knows no world."""

from gestures.gesture import Gesture, GestureError, HandStroke
from gestures.recognizer import Match, Recognizer

__all__ = ["Gesture", "GestureError", "HandStroke", "Match", "Recognizer"]
