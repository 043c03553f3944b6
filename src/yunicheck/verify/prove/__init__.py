"""Symbolic proofs with CrossHair, on the model's own functions."""
