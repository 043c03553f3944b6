"""Exhaustive search: every state of the model within bounds, or every continuation on the real core."""
