"""The file that holds a suite, in every format that was released."""
