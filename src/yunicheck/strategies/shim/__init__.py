"""The moves of Kubernetes, in front of a real shim."""
