"""Code exercises: a student writes an algorithm, and `check.py` says whether it is the book's."""
