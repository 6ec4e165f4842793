"""The whole loop on the files of a department that does not exist."""
