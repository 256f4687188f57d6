"""Step 1: an example is the choices that the strategies made, so it can be edited and replayed through them."""
