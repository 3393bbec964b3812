"""Rebuilds the shipped weights. Only this package needs torch, and the wheel omits it."""
