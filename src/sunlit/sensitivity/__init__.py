"""Is a record sensitive, and where?"""
