"""Step 2: moving examples towards a failure, in floats on the `screen` and in exact arithmetic by the `explorer`."""
