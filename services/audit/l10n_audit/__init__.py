"""The audit service: each tenant's hash chain, its checkpoints and anchors, and its export."""
