"""The properties of the core's state and decisions."""
