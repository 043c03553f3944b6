"""A finding as a short test in yunikorn-core's own package `scheduler`.

There a test calls the partition directly, so it needs no RM and waits for nothing. It brings no helper of its own.
"""
