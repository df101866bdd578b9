"""Keys and their translations: the state machine, QA and approvals. Every change to a string commits here."""
