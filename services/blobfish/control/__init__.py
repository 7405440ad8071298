"""Accounts, keys and environments, event-sourced."""
