"""Forms for launching and steering runs."""
