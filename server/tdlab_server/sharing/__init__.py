"""Share links, the live class, and exported files."""
