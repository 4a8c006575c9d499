"""Hypotheses, conversions, brackets, grids and inverse queries."""
