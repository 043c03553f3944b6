"""A finding as a plain Go test for yunikorn-core.

The test plays the RM through the core's public interface. It gets only those helpers from go/ that it uses. Nothing in
it is shared with the driver, so its failure confirms the finding independently.
"""
