"""How large a scenario may be. Each limit is far above real use; docs/scenarios.md lists them."""

FILE_BYTES = 2 * 2**20
STEPS = 10_000
CYCLES = 10_000
"""In one scenario, all steps together."""
HELD_STEPS = 1_000
"""While the RM is held or a goroutine is paused. The driver's shortened channels must never fill by accident."""
VIRTUAL_SECONDS = 30 * 24 * 3600
GANG_MEMBERS = 100
NESTING = 64
VALUES = 500_000
"""Once YAML aliases are expanded."""
NAME_CHARACTERS = 1_000
