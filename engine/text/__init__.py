"""Normalization, tokenization, sentence segmentation and part-of-speech tagging."""
