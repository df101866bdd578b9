"""Approval requests: a batch of translations, or a licence, put to someone for a decision."""
