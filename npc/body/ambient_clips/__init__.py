"""The clips of people who talk or wait. They are written as `upper_body_clips` are."""
