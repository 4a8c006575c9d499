"""Finds records and classes by name. Building every formula takes a second, so a topic loads only when asked for."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from boundcalc.errors import unknown
from boundcalc.theory.records import Record

if TYPE_CHECKING:
    from boundcalc.theory.classes import FunctionClass

# Each module, in reading order, with the beginnings of the ids to look for there first.
TOPICS = {
    "conversions": ("1.1", "2.", "eq.", "C.2", "minimax.", "dimension.", "loss.", "class.", "horizon."),
    "potentials": ("1.2", "3.", "G.", "H.", "potential.", "cover."),
    "lipschitz": ("A.",),
    "lipschitz_derived": ("lipschitz.",),
    "relu": ("B.", "C.", "D.", "1.6"),
    "relu_derived": ("relu.", "single-relu."),
    "deep_relu": ("C.12", "C.14"),
    "deep_relu_derived": ("deep-relu.",),
    "networks": ("G.7.", "G.8"),
    "networks_derived": ("network.", "two-relu."),
    "activations": ("activation.",),
}
CLASS_NAMES = ("lipschitz", "single-relu", "relu", "deep-relu", "two-relu", "network", "polynomial")
# Statements that the paper makes twice.
ALIASES = {"3.1": "1.1", "F.1": "1.2", "1.7": "B.1", "1.9": "H.1"}


def topic_records(*topics: str) -> Iterator[Record]:
    for topic in topics:
        yield from import_module(f"boundcalc.theory.{topic}").RECORDS


def all_records() -> tuple[Record, ...]:
    return tuple(topic_records(*TOPICS))


def lookup(id: str) -> Record | None:
    id = re.sub("^(Theorem|Lemma|Corollary|Proposition|Remark) ", "", id)
    id = ALIASES.get(id, id)
    likely_first = sorted(TOPICS, key=lambda topic: not id.startswith(TOPICS[topic]))
    return next((record for record in topic_records(*likely_first) if record.id == id), None)


def find(id: str) -> Record:
    record = lookup(id) if isinstance(id, str) else None
    if record is None:
        hint = f"{id} is a class: try `boundcalc bound {id}`." if id in CLASS_NAMES else "`boundcalc list` shows them."
        raise unknown("result", id, [*(record.id for record in all_records()), *ALIASES], hint=hint)
    return record


def find_class(name: str) -> "FunctionClass":
    from boundcalc.theory.classes import CLASSES

    if name not in CLASS_NAMES:
        is_result = isinstance(name, str) and lookup(name) is not None
        raise unknown("class", name, CLASS_NAMES, hint=f"It is a result: try `boundcalc eval {name}`." * is_result)
    return CLASSES[name]
