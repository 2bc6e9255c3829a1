"""What the rules call: a package for each stage, and in it a module for each step.

The rule that says `step("features.pca")` calls `run` in `features/pca.py`. A step reads the job's
files, calls the library, and writes the results. It runs again when its module, or anything that
the module imports, has changed. Snakemake itself imports no step, and so plans without pandas.
"""
