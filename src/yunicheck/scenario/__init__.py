"""Operations, snapshots and the scenario file: plain data that imports nothing else of ours."""
