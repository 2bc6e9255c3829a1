"""Turns what the car recorded into samples in SI units. The rest of `logs` finds the crossings."""
