"""Words, and finding the same words again."""
