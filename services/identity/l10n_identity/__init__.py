"""Tenants, the people and machines in them, their credentials and their grants."""
