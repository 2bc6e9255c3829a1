# Makes plain `snakemake` work, and lets a run pick up after an interruption.
cores: all
rerun-incomplete: true
# The default scheduler solves an integer program for each round, which a few dozen jobs do not need.
scheduler: greedy
