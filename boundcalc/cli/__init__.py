"""Argument parsing and printing. Nothing here imports sympy before a command runs."""
