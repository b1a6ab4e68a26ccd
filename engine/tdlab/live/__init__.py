"""A run that someone is watching: its pace, its controls and the frames that show it."""
