"""Carries actions out, and folds a channel's events into the model."""
