"""The classes that all the games share: a mutable shell over the pure rules."""
