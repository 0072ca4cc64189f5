"""Test the tests."""
