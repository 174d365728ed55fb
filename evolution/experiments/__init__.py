"""Several recipes by several seeds, and how their results differ. Nothing here needs Django."""
