"""Drive logs to frames, crossings, warnings and forecasts."""
