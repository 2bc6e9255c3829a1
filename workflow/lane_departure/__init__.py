"""Lane-departure analysis: from a table or drive logs to models, figures and a report."""

__version__ = "0.2.0"
