"""Whole runs over many seeds, and their curves."""
