"""All drives together: their summary, plausibility, copies, and the frames to learn from."""
