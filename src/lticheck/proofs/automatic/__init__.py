"""Finding proofs. Nothing here is trusted: it hands the kernel witnesses to check."""
