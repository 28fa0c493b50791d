"""Tournaments, without I/O: each is the fold of a log of its own."""
