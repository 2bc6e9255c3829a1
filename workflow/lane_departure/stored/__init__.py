"""A study as it lies on disk, in any format. Reading one runs nothing that it holds."""
