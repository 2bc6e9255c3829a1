"""From recordings to signals, crossings and frames; and the simulator."""
