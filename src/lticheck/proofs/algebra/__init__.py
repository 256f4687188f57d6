"""Showing a line "by algebra". It searches on the checker's own terms, and writes the steps of what it finds."""
