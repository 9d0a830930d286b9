"""Strokes, the $P recognizer, poses, spotting and template files. This package knows no world."""

from gestures.gesture import Gesture, GestureError, HandStroke
from gestures.hand_shapes import hand_shape
from gestures.recognizer import Match, Recognizer

__all__ = ["Gesture", "GestureError", "HandStroke", "Match", "Recognizer", "hand_shape"]
