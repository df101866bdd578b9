"""The rules of the audit log, with no I/O. The audit service and the offline verifier both use them."""
