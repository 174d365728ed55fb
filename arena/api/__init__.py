"""The HTTP API for outside programs. `evolution` adds its runs and mounts the whole."""
