"""A canvas of styled characters, and what every screen draws on it. It knows no game."""
