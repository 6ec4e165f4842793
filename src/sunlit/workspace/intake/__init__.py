"""Receiving files, labels and facts."""
