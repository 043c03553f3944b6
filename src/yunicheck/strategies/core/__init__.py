"""The moves of an RM that talks straight to the core."""
