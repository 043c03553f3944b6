"""The driver under Delve."""
