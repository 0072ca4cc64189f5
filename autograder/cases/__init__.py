"""Test cases as plain data: what building produces and grading consumes."""
