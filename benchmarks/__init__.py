"""Measures tdlab against its targets. `make bench` runs them all."""
