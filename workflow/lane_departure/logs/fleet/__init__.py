"""Works on all drives together: their summary, plausibility, copies, and the frames to learn from.

`survey.py` checks and describes the logs, and `frames.py` then turns them into frames.
"""
