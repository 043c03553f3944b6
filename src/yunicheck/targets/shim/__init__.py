"""The real Kubernetes shim, in front of the real core."""
