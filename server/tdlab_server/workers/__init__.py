"""Worker processes, where all learning and solving happens."""
