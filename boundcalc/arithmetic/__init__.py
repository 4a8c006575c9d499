"""Enclosures, evaluation of sympy formulas with Arb and mpmath, and outward decimal printing."""
