"""What a sequence can run on: the model, or the real core behind a Go driver."""
