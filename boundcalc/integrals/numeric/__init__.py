"""Certified values. Everything here works in t = ln(diam/eps), and inside `BALLS.precision`."""
