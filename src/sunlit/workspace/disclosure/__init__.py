"""What would go out: the gates that judge it, and building and publishing a release."""
