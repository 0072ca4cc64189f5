"""From an assignment's source to cases, templates, bundles, kits and keys. Trusted: this runs solutions."""
