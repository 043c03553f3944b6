"""Checking the model itself: exhaustive search, proofs, and conformance to the real core."""
