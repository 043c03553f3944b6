"""Whether a finding is new, known or pre-existing. It is decided here only."""
