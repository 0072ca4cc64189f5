"""From an assignment's description and its reference to stored cases."""
