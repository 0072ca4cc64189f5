"""report.html: one file that needs no network. Its markup, styles and scripts are in the folders here."""
