"""Generates quotes. Calls go one way: `quote_generator` → `quote_builder` → `pipeline`.

`pipeline` passes each sentence through `candidate_source`, `filters`, the scorer and `ranking`, and
`selection`. Splices are too many to build as text, so `shortlist` first ranks and selects them as
arrays, with the same functions. Without the language model or ratings, its order is final.
"""
