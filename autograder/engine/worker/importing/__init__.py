"""Import a submission so that a fault costs only the code that holds it."""
