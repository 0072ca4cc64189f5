"""A whole class: its export, its regrade folder, and the sheets and page that sum it up."""
