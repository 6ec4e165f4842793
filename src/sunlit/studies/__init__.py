"""The papers' experiments, run with the product's own code."""
