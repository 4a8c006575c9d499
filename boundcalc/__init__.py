"""Certified bounds for online realizable regression."""
