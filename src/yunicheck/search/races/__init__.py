"""Interleavings of the real core's goroutines: making them, blaming them, and the order of its locks."""
