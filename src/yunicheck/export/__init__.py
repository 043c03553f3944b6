"""A finding for upstream: as a Go test, or as the text of a JIRA."""
