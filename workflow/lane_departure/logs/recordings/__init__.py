"""From what the car recorded to samples in SI units. The rest of `logs` finds the crossings."""
