"""Trains the humor adapter on labels, and distils it into the packaged humor scorer."""
