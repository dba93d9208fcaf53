"""Why one case gets its answer."""
