"""Bundles and kits, and the check that they hold no solution."""
