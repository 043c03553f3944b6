"""Interleavings of the real scheduler's goroutines: making them, blaming them, and the order of its locks."""
