"""The live board of a class, for a projector."""
