"""Exact values, from the world's model."""
