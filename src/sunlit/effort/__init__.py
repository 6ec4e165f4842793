"""What should be reviewed next, and how long will it take?"""
