"""The engines that generate sequences: the fuzzer, Hypothesis and the interleaver."""
