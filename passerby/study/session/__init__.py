"""One participant's way through a study, live or as a dry run."""
