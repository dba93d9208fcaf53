"""Reading a user's file: bytes to a ``Table`` of cells, then the table to a ``Dataset`` or to new rows."""
