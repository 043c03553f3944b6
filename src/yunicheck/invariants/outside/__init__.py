"""The costly properties: the REST API, metrics and events, leaks, and comparisons with a second scheduler."""
