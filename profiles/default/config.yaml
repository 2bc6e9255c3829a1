# Makes plain `snakemake` work, and lets a run pick up after an interruption.
cores: all
rerun-incomplete: true
# The default scheduler solves an integer program for each round, which a few dozen jobs do not need.
scheduler: greedy
# A `run:` block only hands its job to a warm worker, so it needs no Snakemake process of its own.
force-use-threads: true
# The workflow locks its results folder itself, with a lock that ends with the run.
nolock: true
