"""Every feature through every interface that has it, at its usual size and at ten times that."""
