"""Lane-departure analysis: from a table or drive logs to models, figures and a report."""

__version__ = "0.3.0"
