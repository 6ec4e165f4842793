"""Derived lookups that persist between commands. Each catches up when it is used."""
