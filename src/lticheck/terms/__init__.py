"""The one language in which claims, facts and proofs are stated."""
