"""Finite worlds: grids, chains, Gymnasium's tables and the catalogue."""
