"""Both papers' results, regenerated and set beside the published ones."""
