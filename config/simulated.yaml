# Synthetic drives from the project's own simulator: the whole chain with nothing to download.
#   snakemake --cores all --configfile config/simulated.yaml
synthetic: true

simulate:
  vehicles: 20
  drives: 2 # for each vehicle
  duration: 90 # s
  rate: 10 # Hz
