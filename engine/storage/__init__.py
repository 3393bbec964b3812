"""Stores ratings, and finds the ratings database of a voice."""
