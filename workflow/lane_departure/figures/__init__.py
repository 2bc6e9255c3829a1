"""From tables on disk to figures."""
