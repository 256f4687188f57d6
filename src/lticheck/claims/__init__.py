"""What a claim is, what checking one yields, and where claims are found."""
