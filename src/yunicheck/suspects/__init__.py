"""Which Go code a finding points at."""
