"""Tables of examples: reading them, turning them into a network's inputs, and the files of trained models."""
