"""Walks over a tree: substitution and derivatives."""

from collections.abc import Callable, Mapping

from boundcalc.arithmetic.values import ONE
from boundcalc.integrals.numeric import nodes
from boundcalc.integrals.numeric.nodes import KINKS, MINUS, NOUGHT, STEPS, UNIT, Node, T, add, constant, multiply, power


def in_order(tree: Node) -> list[Node]:
    """Each distinct node once, after its arguments."""
    seen: dict[Node, None] = {}

    def visit(each: Node) -> None:
        if each not in seen:
            for arg in each.args:
                visit(arg)
            seen[each] = None

    if "order" not in tree.memory:
        visit(tree)
        tree.memory["order"] = list(seen)
    return tree.memory["order"]


def switches(tree: Node) -> list[Node]:
    """The kinks and steps that move with t, innermost first."""
    if "switches" not in tree.memory:
        tree.memory["switches"] = [each for each in in_order(tree) if each.varies and each.op in (*KINKS, *STEPS)]
    return tree.memory["switches"]


def rebuilt(tree: Node, args: list[Node]) -> Node:
    if tree.op in KINKS or tree.op in STEPS:
        return (nodes.extreme if tree.op in KINKS else nodes.step)(tree.op, *args)
    return getattr(nodes, tree.op)(*args, *([] if tree.value is None else [tree.value]))


def rewritten(tree: Node, rule: Callable[[Node, Callable[[Node], Node]], Node | None]) -> Node:
    """`rule` gets a node and a way to rewrite others, and gives its replacement or None."""
    done: dict[Node, Node] = {}

    def visit(each: Node) -> Node:
        if each not in done:
            result = rule(each, visit)
            if result is None:
                args = list(map(visit, each.args))
                result = each if tuple(args) == each.args else rebuilt(each, args)
            done[each] = result
        return done[each]

    return visit(tree)


def replaced(tree: Node, changes: Mapping[Node, Node]) -> Node:
    return rewritten(tree, lambda each, visit: visit(changes[each]) if each in changes else None)


def reparametrised(tree: Node, time: Node) -> Node:
    """With another function of t in the place of t."""

    def rule(each: Node, _: object) -> Node | None:
        if each.op == "growth":
            return nodes.exp(multiply(constant(each.value), time))
        return time if each is T else None

    return rewritten(tree, rule)


def derivative(tree: Node, variable: Node = T) -> Node:
    """Of a tree in which no kink or step depends on the variable."""
    if not tree.args:
        return _derivative(tree, variable)  # Some leaves live for ever, so they must not collect entries.
    if variable not in tree.memory:
        tree.memory[variable] = _derivative(tree, variable)
    return tree.memory[variable]


def _derivative(tree: Node, variable: Node) -> Node:
    if tree.op == "growth" and variable is T:
        return multiply(constant(tree.value), tree)
    inner = [derivative(arg, variable) for arg in tree.args]
    if all(each is NOUGHT for each in inner):
        return UNIT if tree is variable else NOUGHT
    if tree.op == "add":
        return add(*inner)
    if tree.op == "multiply":
        args = tree.args
        return add(*(multiply(*args[:at], own, *args[at + 1 :]) for at, own in enumerate(inner) if own is not NOUGHT))
    outer: dict[str, Callable[[Node], Node]] = {
        "power": lambda base: multiply(constant(tree.value), power(base, tree.value + -ONE)),
        "exp": lambda _: tree,
        "log": lambda number: power(number, -ONE),
        "softplus": lambda exponent: nodes.exp(multiply(MINUS, nodes.softplus(multiply(MINUS, exponent)))),
        "binet": lambda number: nodes.binet(number, tree.value + 1),
    }
    return multiply(outer[tree.op](tree.args[0]), inner[0])
