"""Splits, models, tuning and prediction."""
