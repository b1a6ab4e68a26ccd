"""The one description of a run, and what may be written in it."""
