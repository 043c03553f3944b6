"""Where a campaign's tasks run: in local processes, or on Dask workers."""
