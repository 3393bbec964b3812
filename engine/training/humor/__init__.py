"""Trains the humor head on labels, and distils it into the packaged humor scorer."""
