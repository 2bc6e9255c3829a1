"""Lane-departure analysis: from a table or drive logs to models, figures and a report."""
