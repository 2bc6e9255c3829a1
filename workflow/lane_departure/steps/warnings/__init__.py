"""From the frames of drive logs to warning systems, their events, the gate, and forecasts."""
