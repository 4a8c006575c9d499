import numpy as np
import pytest
from scipy.optimize import minimize

from boundcalc.errors import InputError
from boundcalc.simulation.networks import Architecture, Network
from boundcalc.simulation.referee.single_relu import judge_single_relu, shortest_fit
from boundcalc.simulation.referee.weights import judge_network

ORIGIN, ZERO = np.zeros((1, 2)), np.zeros(1)


@pytest.mark.parametrize(
    ("architecture", "part", "layer", "value", "finding"),
    [
        (Architecture.relu(2, 2), 0, 0, 0.71, "norm above 1"),
        (Architecture.relu(2, 2), 0, 1, -1.001, "weight of layer 2"),
        (Architecture.relu(2, 2), 1, 0, -1e-9, "not 0"),
        (Architecture.relu(2, 2), 0, 0, np.nan, "norm above 1"),
        (Architecture.deep_relu(2, 2, 3), 0, 1, 0.71, "row of layer 2"),
        (Architecture.deep_relu(2, 2, 3), 1, 0, -1.001, "bias of layer 1"),
        (Architecture.network((2, 2, 1), B=0.5), 0, 0, 0.51, "larger than 0.5"),
        (Architecture.single_relu(2), 0, 1, 0.5, "output weight"),
    ],
)
def test_weights_outside_the_class_are_rejected(architecture, part, layer, value, finding):
    network = architecture.zeros()
    network[part][layer][:] = value
    ruling = judge_network(architecture, ORIGIN, ZERO, network)
    assert ruling.realizable is False and finding in ruling.finding


def test_wrong_labels_shapes_and_instances_are_rejected():
    architecture = Architecture.relu(2, 2)
    witness = Network([[[1, 0], [0, 1]], [[1, -1]]], [[0, 0], [0]])
    instances, labels = np.array([[0.6, 0.8], [-0.6, 0.8]]), np.array([-0.2, -0.8])
    assert judge_network(architecture, instances, labels, witness).realizable
    assert judge_network(architecture, instances, labels + np.array([0, 1e-10]), witness).rounds == (2,)
    assert judge_network(architecture, instances * 1.001, labels * 1.001, witness).rounds == (1, 2)
    assert "shapes" in judge_network(Architecture.relu(2, 1), instances, labels, witness).finding
    assert judge_network(architecture, instances, labels, None).realizable is None
    with pytest.raises(InputError, match="witness"):
        judge_network(architecture, instances, labels, 3)


def neuron(seed, d, rows, norm):
    rng = np.random.default_rng(seed)
    instances, w = Architecture.single_relu(d).random_instances(rng, rows), rng.normal(size=d)
    return instances, np.maximum(instances @ w * (norm / np.linalg.norm(w)), 0)


@pytest.mark.parametrize(("d", "rows"), [(1, 9), (3, 2), (3, 500), (20, 15), (20, 36), (60, 110), (60, 3000)])
@pytest.mark.parametrize("seed", range(4))
def test_one_relu_is_accepted_without_a_witness(d, rows, seed):
    instances, labels = neuron(seed, d, rows, 1)
    assert judge_network(Architecture.single_relu(d), instances, labels, None).realizable
    assert judge_single_relu(instances, labels.round(4), tolerance=5.01e-5).realizable


@pytest.mark.parametrize("tolerance", [0, 1e-6])
@pytest.mark.parametrize("fault", ["long", "label", "silenced"])
@pytest.mark.parametrize("d", [1, 4, 25])
def test_a_rejection_names_rows_that_clash_on_their_own(d, fault, tolerance):
    instances, labels = neuron(d, d, 400, 1.0001 if fault == "long" else 0.9)
    instances, labels = instances * 0.99, labels * 0.99
    if fault != "long":
        labels[labels.argmax()] *= 1.0001 if fault == "label" else 0
    ruling = judge_single_relu(instances, labels, tolerance=tolerance)
    rows = np.array(ruling.rounds) - 1
    assert ruling.realizable is False and len(rows) <= d + 1
    firing = labels[rows] > 0
    w = np.linalg.lstsq(instances[rows][firing], labels[rows][firing], rcond=None)[0]
    assert np.linalg.norm(w) > 1 or np.abs(np.maximum(instances[rows] @ w, 0) - labels[rows]).max() > tolerance
    assert judge_single_relu(instances[rows], labels[rows], tolerance=tolerance).realizable is False


@pytest.mark.parametrize("seed", range(6))
def test_the_shortest_fit_is_that_of_a_general_solver(seed):
    instances, labels = neuron(seed, 8, 8, 3)
    constraints = [
        {"type": "eq" if y else "ineq", "fun": lambda w, x=x, y=y: y - x @ w}
        for x, y in zip(instances, labels, strict=True)
    ]
    expected = np.sqrt(minimize(lambda w: w @ w, np.zeros(8), constraints=constraints, tol=1e-13).fun)
    fit = shortest_fit(instances, labels, 1e-10, longest=100)
    assert [np.linalg.norm(fit.w), fit.least_norm] == pytest.approx([expected] * 2, rel=1e-5)
