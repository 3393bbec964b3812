"""A small module for each format."""
