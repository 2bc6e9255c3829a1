"""The 2013A paper by its own method."""
