"""Accounts, sessions, leases and second review."""
