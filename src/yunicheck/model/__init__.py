"""The executable model of YuniKorn."""
