"""Headsets: two runtimes behind `Headset`, and all that is done with what they track."""
