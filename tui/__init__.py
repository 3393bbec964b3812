"""The terminal side of fast-markov: its commands and its full-screen app."""
