"""Options, voice settings and source resolution."""
