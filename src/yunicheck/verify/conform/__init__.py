"""Holds the model to the real core: the same requests, the core's choices, and a comparison at each step."""
