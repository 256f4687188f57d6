"""The screen: a claim's formula in batches of floats. It proposes examples, and decides nothing."""
