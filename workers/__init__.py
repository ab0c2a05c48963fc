"""The Celery worker: its tasks and its life cycle."""
