"""Monte Carlo experiments on least-squares identification. Nothing here is certified."""
