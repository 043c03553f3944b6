"""Known bugs: a scenario each, with the signatures by which it is recognised."""
