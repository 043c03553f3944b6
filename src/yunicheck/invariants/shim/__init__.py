"""The properties of a real shim, judged once each step has settled."""
