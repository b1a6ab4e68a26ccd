"""Lessons: reading their files, opening their steps, and writing them out as a site."""
