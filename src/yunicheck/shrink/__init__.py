"""Making a scenario simpler while it keeps showing what it showed."""
