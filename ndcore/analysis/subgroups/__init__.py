"""Who is served worse: recall by a column, weak spots, and whether a decision holds elsewhere."""
