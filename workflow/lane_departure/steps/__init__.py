"""What the rules call: one module for each rule file, and one function for each rule.

A step imports what it needs inside its function. Snakemake can then plan a run without loading
pandas, and the step runs again only when the code that it imports has changed.
"""
