"""Closed forms, with the conditions under which they are the integral. Every symbol is taken to be positive."""
