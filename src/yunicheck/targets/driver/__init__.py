"""Building a Go driver and talking to it: what the core, the shim and the race detector share."""
