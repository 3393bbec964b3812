"""Generates quotes. Calls go one way: `quote_generator` → `quote_builder` → `cascade`.

The cascade retrieves thousands of splices, and each of its stages adds score `columns` and keeps
the best by `ranking`. Every tunable number is in `parameters`.
"""
