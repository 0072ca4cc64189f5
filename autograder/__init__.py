"""pgmgrade: an autograder for graphical-models homework. docs/architecture.md is the map."""
