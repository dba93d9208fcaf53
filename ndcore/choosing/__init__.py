"""From a need to a decision, and how sure its figures are."""
