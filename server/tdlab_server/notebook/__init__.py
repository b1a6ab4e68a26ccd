"""`tdlab.show`: the page inside a notebook, with no port."""
