"""The steps that use what was trained on a new table, or on new logs."""
