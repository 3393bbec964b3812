"""Token arrays, their indexes, phrase search and the corpus cache."""
