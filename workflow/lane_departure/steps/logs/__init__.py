"""From drive logs to frames. Files are read in batches, and whole drives are cleaned in shards."""
