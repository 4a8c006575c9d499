import pickle
from fractions import Fraction

import numpy as np
import pytest

from boundcalc.errors import InputError
from boundcalc.simulation import EnvelopeLearner
from boundcalc.simulation import fast as kernels
from boundcalc.simulation.adversaries.targets import RandomLipschitz
from boundcalc.simulation.game import play
from boundcalc.simulation.protocols import shortcut
from tests.simulation.oracles import Guesser


class Scripted:
    def __init__(self, instances, label=0.5):
        self.instances, self.label = iter(instances), label

    def ask(self):
        return next(self.instances, None)

    def answer(self, prediction):
        return self.label


def target():
    return RandomLipschitz(2, 1, np.random.default_rng(0))


def test_rows_drawn_at_once_are_those_asked_one_by_one():
    class Slow(RandomLipschitz):
        def ask(self):
            return super().ask()

    assert shortcut(target(), "draw_many", "ask", "answer")
    slow = play(EnvelopeLearner(2, 1), Slow(2, 1, np.random.default_rng(0)), 50, dimension=2)
    assert slow == play(EnvelopeLearner(2, 1), target(), 50, dimension=2)


def test_an_overridden_prediction_is_not_bypassed_by_the_fast_path():
    class Lazy(EnvelopeLearner):
        def predict_one(self, x):
            return 0.25

    assert set(play(Lazy(2, 1), target(), 20, dimension=2).predictions) == {0.25}


def test_the_record_is_safe_from_both_players():
    def reused():
        x = np.zeros(1)
        for x[0] in (0.1, 0.2):
            yield x

    transcript = play(Guesser(0), Scripted(reused()), 9, dimension=1)
    assert transcript.instances.tolist() == [[0.1], [0.2]]
    assert not pickle.loads(pickle.dumps(transcript)).labels.flags.writeable

    class Scribbler(Guesser):
        def learn_one(self, x, y):
            x[0] = 0

    for adversary in (target(), Scripted([[0.5, 0.5]])):
        with pytest.raises(ValueError, match="read-only"):
            play(Scribbler(0), adversary, 2, dimension=2)


@pytest.mark.parametrize("value", [np.nan, np.inf, None, "0.5", np.zeros(2)])
def test_a_bad_prediction_or_label_is_named_with_its_round(value):
    class Broken(Guesser):
        def predict_one(self, x):
            return value

    for adversary in (target(), Scripted([[0, 0]])):
        with pytest.raises(InputError, match="prediction in round 1"):
            play(Broken(0), adversary, 3, dimension=2)
    with pytest.raises(InputError, match="label in round 1"):
        play(Guesser(0), Scripted([[0, 0]], value), 3, dimension=2)


@pytest.mark.parametrize("x", [[0], [0, np.nan], ["a", "b"], [0, None], {"x": 1}])
def test_a_bad_instance_is_named_with_its_round(x):
    with pytest.raises(InputError, match="instance in round 2"):
        play(Guesser(0), Scripted([[0, 0], x]), 3, dimension=2)


def test_without_a_dimension_anything_may_be_played():
    transcript = play(Guesser(0), Scripted(["left", "right"], Fraction(1, 3)), 5)
    assert (list(transcript.instances), list(transcript.labels)) == (["left", "right"], [Fraction(1, 3)] * 2)


def test_a_game_too_long_is_refused_before_it_starts():
    with pytest.raises(InputError, match="smaller T"):
        play(Guesser(0), target(), 10**12, dimension=2)


def test_numba_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("BOUNDCALC_NO_NUMBA", "1")
    assert not kernels.chosen(None, 10**6)
