"""Tabular learners, compiled with Numba."""
