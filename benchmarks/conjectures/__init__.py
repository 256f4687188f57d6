"""Conjectures that measure the search. None holds a hint: the witnesses of the false ones are kept apart."""
