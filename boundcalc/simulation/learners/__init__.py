"""Learners. Each has `predict_one` and `learn_one`, and `predict_learn_many` for whole arrays."""
