"""From rows and predictions to the tables behind every figure and sentence."""
