"""Warning systems, their alarms, and forecasts."""
