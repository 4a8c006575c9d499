"""What people type and save: numbers, formulas, ranges and data files."""
