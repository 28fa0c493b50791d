"""Blackjack in the simulator: the shoe, the game, its players and their ways to play a hand."""
