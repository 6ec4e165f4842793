"""Work that a running workbench does in the background, and its schedule."""
