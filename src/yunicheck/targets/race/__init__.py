"""The real core running free under Go's race detector."""
