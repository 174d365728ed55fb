"""Game results in, ratings out."""
