"""Finding, shrinking and classifying bugs. Everything here returns data and prints nothing."""
