"""The process that runs student code. It is told inputs only, and sends back plain data."""
