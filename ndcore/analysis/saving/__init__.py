"""The ``.ndcore`` file. docs/saved-file.md describes its format."""
