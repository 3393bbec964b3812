"""The voice browser. It reads on background threads, and leaves the open voice untouched."""
