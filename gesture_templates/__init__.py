"""The shipped gesture templates, a JSON file each. `generate.py` makes them."""
