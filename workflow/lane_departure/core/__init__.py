"""What every layer shares: rows, metrics, resampling, tables, errors and wording."""
