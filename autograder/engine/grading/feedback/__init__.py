"""Put marks that are already decided into words."""
