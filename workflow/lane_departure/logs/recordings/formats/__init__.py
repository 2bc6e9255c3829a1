"""Holds one adapter for each format that a log can have."""
