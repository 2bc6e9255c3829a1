"""Synthetic drives: true paths, and a sensor that sees them."""
