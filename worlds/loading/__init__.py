"""From a world's files to a `World`. Start reading at loader.py."""
