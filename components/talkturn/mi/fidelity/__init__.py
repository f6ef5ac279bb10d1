"""A session's MI scores, and feedback on it."""
