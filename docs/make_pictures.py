"""Makes the pictures in these docs with the product itself: uv run docs/make_pictures.py"""

from pathlib import Path

from passerby.cli import main

if __name__ == "__main__":
    picture = Path(__file__).with_name("park.jpg")
    main(["--seconds", "12", "--screenshot", str(picture)])
