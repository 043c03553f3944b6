"""The scenarios that one run leaves for the next."""
