"""The release gate: a release waits until the receipts for its exact bytes are verified."""
