"""Adversaries: random targets, a greedy one, and the constructions behind the lower bounds."""
