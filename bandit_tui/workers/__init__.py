"""Worker processes, which run any function that they are sent."""
