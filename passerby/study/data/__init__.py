"""What a study writes: journals, its data folder and reports."""
