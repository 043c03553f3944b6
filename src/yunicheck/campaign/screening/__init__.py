"""Stored sequences against a base: the drivers compare digests, and Python judges only where those part."""
