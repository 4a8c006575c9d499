"""A finite class: distinct rows of labels. A version space is an int whose bit i says that row i is alive."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from boundcalc.errors import InputError, shorten
from boundcalc.syntax import cells

Label = Fraction | str
# The rows of a version space that share a label, after that label's position in its column.
Part = tuple[int, int]

MAX_ROWS = 20_000
MAX_CELLS = 4_000_000
# A column keeps one bit a row for each of its labels.
MAX_MASK_BYTES = 2**28


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise InputError(
            f"the class is too large: the limits are {MAX_ROWS:,} hypotheses and {MAX_CELLS:,} entries. "
            "Take fewer hypotheses or instances."
        )


def as_label(value: object) -> Label:
    """A number exactly, a float by its shortest repr, and anything else as a name."""
    if isinstance(value, Fraction):
        return value
    text = str(value).strip()
    return cells.exact(text, ".") if cells.is_number(text) else text


def label_order(label: Label) -> tuple[bool, Any]:
    return isinstance(label, str), label


def members(space: int) -> Iterator[int]:
    """The rows of a version space, in order."""
    while space:
        lowest = space & -space
        yield lowest.bit_length() - 1
        space ^= lowest


@dataclass(frozen=True, eq=False)
class Column:
    """One instance. Labels are in increasing order; `codes[row]` and `masks` go by a label's position."""

    instance: int
    labels: tuple[Label, ...]
    codes: tuple[int, ...]
    masks: tuple[Part, ...]

    def split(self, space: int) -> list[Part]:
        """The parts of the version space that are not empty, by increasing label."""
        if len(self.masks) > 8 and 4 * space.bit_count() < len(self.masks):
            return [(code, space & self.masks[code][1]) for code in sorted({self.codes[row] for row in members(space)})]
        return [(code, part) for code, mask in self.masks if (part := space & mask)]


@dataclass(frozen=True, eq=False, repr=False)
class FiniteClass:
    """Rows are hypotheses, columns are instances. Build one with `FiniteClass.of`."""

    rows: tuple[tuple[Label, ...], ...]
    instances: tuple[str, ...]
    hypotheses: tuple[str, ...]  # a name for each row
    merged: int = 0  # the number of rows given that repeated an earlier one

    @classmethod
    def of(
        cls,
        rows: Iterable[Iterable[object]],
        instances: Sequence[str] | None = None,
        hypotheses: Sequence[str] | None = None,
    ) -> "FiniteClass":
        """Equal rows are merged, under the first one's name. Rows are h1, h2, ... and instances x1, x2, ..."""
        labels: dict[Label, int] = {}
        by_identity: dict[int, tuple[int, object]] = {}
        first_seen: dict[tuple[int, ...], int] = {}

        def code(value: object) -> int:
            # Hashing a fraction is slow, and a table repeats a few objects. Holding each keeps its id its own.
            if id(value) not in by_identity:
                by_identity[id(value)] = labels.setdefault(as_label(value), len(labels)), value
            return by_identity[id(value)][0]

        count = 0
        for count, row in enumerate(rows, 1):
            coded = tuple(map(code, row))
            first_seen.setdefault(coded, count)
            check_size(len(first_seen), len(coded))
        widths = set(map(len, first_seen))
        if len(widths) != 1 or 0 in widths:
            raise InputError("a class needs at least one row, and the same number of labels in each.")
        decoded = list(labels)
        return cls(
            rows=tuple(tuple(map(decoded.__getitem__, coded)) for coded in first_seen),
            instances=tuple(instances or (f"x{at + 1}" for at in range(widths.pop()))),
            hypotheses=tuple(hypotheses[at - 1] if hypotheses else f"h{at}" for at in first_seen.values()),
            merged=count - len(first_seen),
        )

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<a class of {len(self)} hypotheses on {len(self.instances)} instances>"

    def __reduce__(self) -> tuple[Any, ...]:
        return FiniteClass, (self.rows, self.instances, self.hypotheses, self.merged)

    @property
    def everything(self) -> int:
        """The version space of all rows."""
        return (1 << len(self)) - 1

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        columns, mask_bytes = [], 0
        for instance, values in enumerate(zip(*self.rows, strict=True)):
            objects = dict(zip(map(id, values), values, strict=True))
            labels = tuple(sorted(set(objects.values()), key=label_order))
            mask_bytes += len(labels) * len(self) // 8
            if mask_bytes > MAX_MASK_BYTES:
                raise InputError(
                    "the class has too many different labels for its size. Round them, or take fewer rows."
                )
            position = {label: at for at, label in enumerate(labels)}
            by_identity = {identity: position[label] for identity, label in objects.items()}
            codes = tuple(map(by_identity.__getitem__, map(id, values)))
            masks = [0] * len(labels)
            for row, code in enumerate(codes):
                masks[code] |= 1 << row
            columns.append(Column(instance, labels, codes, tuple(enumerate(masks))))
        return tuple(columns)

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        return tuple(sorted({label for column in self.columns for label in column.labels}, key=label_order))

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.labels[-1], str)

    def require_numbers(self, purpose: str) -> None:
        if not self.is_numeric:
            raise InputError(f"{purpose} needs numbers, but the class has the label '{shorten(self.labels[-1])}'.")

    def restrict(self, space: int, instance: int, label: object) -> int:
        """The rows of the version space that give this label."""
        column, wanted = self.columns[instance], as_label(label)
        return space & column.masks[column.labels.index(wanted)][1] if wanted in column.labels else 0

    def subclass(self, space: int) -> "FiniteClass":
        """A version space that is not empty, as a class of its own."""
        alive = list(members(space))
        return FiniteClass(
            tuple(self.rows[row] for row in alive), self.instances, tuple(self.hypotheses[row] for row in alive)
        )
