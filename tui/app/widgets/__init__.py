"""Widgets. They render the values that a screen passes them, and send no requests."""
