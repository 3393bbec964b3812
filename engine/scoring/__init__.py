"""Estimates how coherent a candidate is: the packaged scorer and the language-model scorer."""
