"""Tables to learn from: the bundled catalog, users' files and 2D toys."""
