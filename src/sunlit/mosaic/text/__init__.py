"""Secrets that are questions: what text gives them away, and which sentences to cut."""
