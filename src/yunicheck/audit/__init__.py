"""`audit`: reads a bug report's attachments, finds what is wrong and why asks wait, and rebuilds the state."""
