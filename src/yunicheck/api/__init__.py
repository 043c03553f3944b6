"""The parts of the Python API that only users need."""
