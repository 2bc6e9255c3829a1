"""Turns recordings into signals, crossings and frames, and simulates drives."""
