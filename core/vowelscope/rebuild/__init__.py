"""Makes what ships in models/ and assets/ from public data."""
