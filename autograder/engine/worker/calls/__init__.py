"""Call a graded function, and turn what it does into plain data."""
