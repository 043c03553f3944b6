"""One sequence of operations on one target, judged after every step."""
