"""Data in, figure or markup out; pages and reports share these."""
