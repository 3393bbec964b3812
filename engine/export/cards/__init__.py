"""Renders a quote as a PNG card. The packaged font is Vollkorn, under the licence in OFL.txt."""
