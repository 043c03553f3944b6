"""`replay`, `shrink` and `bisect`: working on scenarios that the user names."""
