"""The server's side of a sweep: handing out its tasks, and drawing on its results."""
