"""Data models, errors and file helpers that every layer shares."""
