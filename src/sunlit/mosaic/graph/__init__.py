"""Mosaicing in knowledge graphs (Rollings and Oard, 2025, section 4), and cuts against it."""
