"""Many settings over many seeds: the tasks that run them, and what is made of their results."""
