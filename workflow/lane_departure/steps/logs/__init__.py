"""From drive logs to frames. Files are read in batches, and drives are cleaned in shards."""
