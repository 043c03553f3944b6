"""What the public names add to the layers beneath."""
