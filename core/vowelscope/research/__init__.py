"""Questions put to a whole study: change over visits, confounds, window sizes and both papers' experiments."""
