"""Referees: they see a transcript, never the adversary's reasoning, and rule on whether it is realizable."""
