"""Questions put to a whole study: confounds, window sizes and both papers' experiments."""
