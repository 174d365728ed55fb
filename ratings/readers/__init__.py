"""Files as people save them, read as streams."""
