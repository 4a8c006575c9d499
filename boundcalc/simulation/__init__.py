"""The online game, played for real. Nothing here imports a formula, so agreement with the calculator means something.

protocols     Learner (predict_one, learn_one) and Adversary (ask, answer)
game          play(learner, adversary, rounds, dimension=d) and run_learner(learner, instances, labels)
transcript    what they return: instances, predictions, labels, errors, loss(q), mistakes(eps)
limits        the largest game, and NOISE, the rounding that a float game is allowed
envelopes     the Lipschitz envelopes of Section A.2, by a scan or a tree
networks      Architecture (single_relu, relu, deep_relu, two_relu, network): constraints, outputs, projection
activations   the eight activations on arrays
nets          eps-nets of small Lipschitz and two-ReLU classes

learners/     envelope (A.2), interpolation, single_relu (B.1, one neuron, the line), elimination (A.10),
              gradient (no guarantee), batch (online to batch, D.2), base (the midpoint)
adversaries/  targets (random), greedy, and one Construction for each lower bound. A Construction is a tree of
              choices: `answer` takes the worse edge, `follow(high)` any edge, `witness()` gives weights.
                grid        Grid (A.8, A.9), separated_points (A.7), Multiscale (A.6); exact if L is a Fraction
                sweep       Sweep, ThreePoint
                walk        Walk, Rings: in expectation
                shattering  Basis (C.1), Amplifier (C.14), both with exact=True; Signs, DeepSigns
                spikes      Spike, Sparse
                merge       Merge
                boxes       Constants, Labelling, DeepLabelling
                halving     Halving (E.1), always exact
referee/      lipschitz (judge_lipschitz, least_lipschitz), weights (judge_network), single_relu; each gives a Ruling,
              and judges fractions exactly
fast/         the numba kernels: the kd-tree of the envelopes, and the gradient learners
"""

from boundcalc.simulation.learners.batch import online_to_batch
from boundcalc.simulation.learners.envelope import EnvelopeLearner
from boundcalc.simulation.learners.interpolation import InterpolationLearner
from boundcalc.simulation.learners.single_relu import SingleReluLearner
from boundcalc.simulation.protocols import Adversary, Learner

__all__ = ["Adversary", "EnvelopeLearner", "InterpolationLearner", "Learner", "SingleReluLearner", "online_to_batch"]
