"""Settings, addresses, the Celery app and start-up. Names the other apps only as strings."""
