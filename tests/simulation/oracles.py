"""Slow, plain versions of what the simulation computes, and learners to play against. They share no code with it."""

import numpy as np


def envelope_predictions(instances, labels, L):
    """Section A.2, word for word."""
    predictions = []
    for t, x in enumerate(instances):
        reach = L * np.abs(instances[:t] - x).max(axis=1)
        lower = max(0, (labels[:t] - reach).max(initial=-np.inf))
        upper = min(1, (labels[:t] + reach).min(initial=np.inf))
        predictions.append((lower + upper) / 2)
    return np.array(predictions)


def pairs(instances, labels):
    """The label gaps and the sup distances of all pairs, as two matrices."""
    instances, labels = np.asarray(instances, dtype=float), np.asarray(labels, dtype=float)
    return np.abs(labels[:, None] - labels), np.abs(instances[:, None] - instances).max(axis=2)


def is_lipschitz(instances, labels, L):
    gaps, distances = pairs(instances, labels)
    in_range = np.abs(instances).max() <= 1 and labels.min() >= -1e-13 and labels.max() <= 1 + 1e-13
    return bool(in_range and (gaps <= L * distances + 1e-12).all())


def relu_network(weights, biases, x, low, high):
    signal = list(x)
    for layer, (matrix, shifts) in enumerate(zip(weights, biases, strict=True), start=1):
        sums = [sum(w * s for w, s in zip(row, signal, strict=True)) + b for row, b in zip(matrix, shifts, strict=True)]
        signal = sums if layer == len(weights) else [max(0, each) for each in sums]
    return min(high, max(low, signal[0]))


class Guesser:
    """Predicts at random."""

    def __init__(self, seed, low=0.0, high=1.0):
        self.rng, self.low, self.high = np.random.default_rng(seed), low, high

    def predict_one(self, x):
        return self.rng.uniform(self.low, self.high)

    def learn_one(self, x, y):
        pass


class Insider:
    """Reads the adversary's node, and makes the prediction that leaves it least: the learner that attains the value."""

    def __init__(self, adversary):
        self.adversary = adversary

    def predict_one(self, x):
        _, low, high, after_low, after_high = self.adversary.choice
        left, right, q = float(low), float(high), self.adversary.q
        for _ in range(60):
            p = (left + right) / 2
            left, right = (p, right) if (p - low) ** q + after_low < (high - p) ** q + after_high else (left, p)
        return p

    def learn_one(self, x, y):
        pass
