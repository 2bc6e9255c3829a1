"""One drive on its own: cleaning, the lines, dropouts, excursions, the review and features."""
