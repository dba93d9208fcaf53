"""The live chart, and the other script that runs in the browser."""
