"""The judgements, and the report in its five formats."""
