"""`check` and `fuzz`, from start to end."""
