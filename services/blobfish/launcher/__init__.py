"""Wires the services to the adapters of a profile, and runs them."""
