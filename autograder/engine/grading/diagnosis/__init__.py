"""Name the mistake behind a failure, from outputs alone and never from the source."""
