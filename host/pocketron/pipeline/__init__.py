"""From examples to a judged, calibrated model: what `train` does."""
