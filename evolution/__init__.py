"""Where players are bred."""
