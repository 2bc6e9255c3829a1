"""Synthetic labels and scores."""

import numpy as np


def scored(rows, seed=0, share=0.4):
    """Synthetic labels, and scores that are their true probabilities."""
    rng = np.random.default_rng(seed)
    scores = rng.beta(share, 1 - share, rows)
    return (rng.random(rows) < scores).astype(int), scores
