"""A study: its store, batch runs into it, and tables across its recordings."""
