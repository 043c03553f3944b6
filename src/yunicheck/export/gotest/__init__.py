"""A finding as a plain Go test for yunikorn-core.

go/ holds a small RM, readers of the core's state and the twins of some checks. A test gets only the declarations
that it uses. Nothing in it is shared with the driver, which is what makes it evidence.
"""
