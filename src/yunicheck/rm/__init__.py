"""The resource manager (RM) that yunicheck plays: what it has said and heard, and what it sends."""
