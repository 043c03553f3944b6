"""The real yunikorn-core: building the Go driver, and talking to it."""
