"""Files that users bring, read into typed values."""
