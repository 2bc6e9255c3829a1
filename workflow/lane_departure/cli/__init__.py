"""The command `lane-departure`, with its tools `init`, `inspect` and `compare`."""
