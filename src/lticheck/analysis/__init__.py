"""Certified facts about the user's own plant."""
