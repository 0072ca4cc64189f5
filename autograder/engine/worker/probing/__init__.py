"""Look inside the student's code: watch it run, and try small edits of it."""
