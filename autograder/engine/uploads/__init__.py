"""From whatever a student uploaded to the files that are graded."""
