"""The real yunikorn-core, stepped under virtual time."""
