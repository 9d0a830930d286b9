"""A study as its file describes it: conditions, orders and questionnaires."""
