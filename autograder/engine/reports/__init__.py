"""A grade as data, and the forms in which people get it."""
