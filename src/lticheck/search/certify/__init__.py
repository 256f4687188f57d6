"""Step 3: running a claim on one exact example, judging it, and writing it out. Only this step decides."""
