"""The tree of Theorem E.1, in exact fractions: two ReLUs can force a wrong label in every round."""

from fractions import Fraction

from boundcalc.errors import InputError
from boundcalc.simulation.adversaries.base import Choice, Choices, Construction, basis_vector
from boundcalc.simulation.networks import Architecture, Network

MAX_HALVINGS = 10_000


class Halving(Construction):
    """The target is ReLU(theta - x) - ReLU(theta - x - eps), a step of height eps = 2^(-rounds-2).

    `interval` holds the thresholds theta that are still possible, and each round halves it. Floats would run out of
    digits after 50 rounds.
    """

    def __init__(self, rounds: int, architecture: Architecture | None = None) -> None:
        if rounds > MAX_HALVINGS:
            raise InputError(f"the halving adversary plays at most {MAX_HALVINGS:,} rounds. Give a smaller T.")
        super().__init__()
        self.architecture = architecture or Architecture.two_relu(1)
        self.rounds: int = rounds
        self.eps = Fraction(1, 2 ** (rounds + 2))
        self.interval = (self.eps - 1, Fraction(1))

    def choices(self) -> Choices:
        for _ in range(self.rounds):
            lower, upper = self.interval
            x = (lower + upper - self.eps) / 2
            high = yield Choice(basis_vector(self.architecture.d, 0, x), Fraction(0), self.eps)
            self.interval = (x + self.eps, upper) if high else (lower, x)

    def witness(self) -> Network:
        network, theta = self.architecture.zeros(exact=True), self.interval[0]
        network.weights[0][:2, 0] = -1
        network.biases[0][:2] = theta, theta - self.eps
        network.weights[1][0, :2] = 1, -1
        for weights in network.weights[2:]:
            weights[0, 0] = 1
        return network
