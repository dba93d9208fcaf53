"""What a visitor has set and uploaded, and the analysis that follows from it."""
