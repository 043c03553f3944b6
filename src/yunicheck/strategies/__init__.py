"""Which operations are possible in a state, and the Hypothesis machine that samples them."""
