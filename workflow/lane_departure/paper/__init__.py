"""The 2013A paper's own arithmetic, faults included, and the verdicts on its claims."""
