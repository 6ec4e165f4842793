"""What a reviewer does with a record: find it, read it, redact it and decide it."""
