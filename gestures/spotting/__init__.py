"""Spotting: finding gestures in endless movement, with no button to mark where they lie."""
