"""Turns a typed line into an action. `catalogue` lists every command."""
