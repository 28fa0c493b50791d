"""Blackjack: the house's rules, a round from deal to settlement, and the basic strategy that follows."""
