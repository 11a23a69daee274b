"""Who speaks, what they say, and where each sound lies."""
