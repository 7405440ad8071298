"""World state: an immutable base, and sessions that are overlays on it, each explained by its log of row changes."""
