"""Reading bracketed trees."""
