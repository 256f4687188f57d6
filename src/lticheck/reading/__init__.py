"""From Python source and strategies to a formula with premises."""
