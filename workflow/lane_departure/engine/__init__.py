"""Runs the steps for Snakemake: workers, fingerprints, the study's files and the terminal."""
