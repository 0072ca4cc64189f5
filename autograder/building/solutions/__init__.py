"""What is made from the reference's source: templates, other styles and known mistakes."""
