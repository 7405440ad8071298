"""What every operation has in common on the wire: forms, argument checks, idempotency and expansion."""
