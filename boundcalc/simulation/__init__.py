"""The online game, played for real."""
