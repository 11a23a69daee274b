"""One recording in, one Analysis out."""
