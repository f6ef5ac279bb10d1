"""Clinical facts, each stated once with its final status and the turns that bear on it."""
