"""What each rule runs: a module with `run(job)`, which returns the tables to write."""
