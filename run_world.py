"""Opens the park. The same as the `passerby` command: try `uv run run_world.py --help`."""

from passerby.cli import main

if __name__ == "__main__":
    main()
