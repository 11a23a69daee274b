"""Sound as samples: decoding, levels and the conditions of a recording."""
