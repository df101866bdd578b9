"""Whether a tenant may use the engine, and how many tokens it may spend in a day."""
