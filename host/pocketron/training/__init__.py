"""From examples to a trained Program."""
