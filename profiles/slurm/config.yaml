# snakemake --profile profiles/slurm
# Needs the extra `slurm`, and a folder and Python environment that all nodes share.
executor: slurm
jobs: 50
latency-wait: 60
# A job that ran out of memory is sent again with twice as much.
retries: 1
default-resources:
  runtime: 120 # minutes
  # slurm_partition: short
  # slurm_account: my-project
