"""A finding as a plain Go test for yunikorn-core.

go/ holds a small RM and a second statement of each property, against the core's own API. A test gets only
the declarations that it uses. Nothing in it is shared with the driver, which is what makes it evidence.
"""
