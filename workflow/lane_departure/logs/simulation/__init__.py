"""Makes synthetic drives: true paths, and a sensor that sees them."""
