"""The properties of the core's books and decisions."""
