"""Worlds, finite or simulated: their outcomes, pictures and defaults, and the catalogue."""
