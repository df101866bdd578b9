"""XLIFF 2.0 and 1.2 documents. Only `service` does I/O."""
