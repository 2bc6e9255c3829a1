"""The steps that train the models, set their thresholds and score them."""
