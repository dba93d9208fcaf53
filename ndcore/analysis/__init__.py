"""A piece of work as one value. Pages, commands and exports are views of it."""
