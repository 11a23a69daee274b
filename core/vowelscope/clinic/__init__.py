"""One person's measures, against their own visits and against other people's."""
