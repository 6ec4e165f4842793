"""Running the models that the settings choose, and keeping their results."""
