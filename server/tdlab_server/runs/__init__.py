"""The server's side of a run: its status, its parts and its results."""
