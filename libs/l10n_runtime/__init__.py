"""The rules that every service follows: callers, tenancy, transactions, events, errors and encryption."""
