"""The errors that reach a user. Each message is a line or two that names the cause and the mend."""

from collections.abc import Iterable


class BoundcalcError(Exception):
    """Base of every error that boundcalc raises on purpose."""


class InputError(BoundcalcError, ValueError):
    """Bad input. The command exits with status 2."""


class HypothesisError(InputError):
    """The parameters lie outside the hypotheses of the result that was asked for."""


class NoAnswerError(BoundcalcError, ArithmeticError):
    """Valid input that has no answer within the stated limits. The command exits with status 1."""


class RefutedWarning(UserWarning):
    """A formula was evaluated as the paper prints it, although it is false."""


def shorten(text: object, limit: int = 60) -> str:
    """A user's text on one line, short enough to quote in a message."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return line if len(line) <= limit else line[: limit - 3] + "..."


def unknown(kind: str, name: object, known: Iterable[str], *, hint: str = "") -> InputError:
    """The error for a mistyped name: it suggests the nearest known names, and lists them all if they are few."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    typed = shorten(name).lower()
    close = [each for each in names if each.lower() == typed]
    if not close:
        nearest = get_close_matches(typed, list(dict.fromkeys(each.lower() for each in names)), n=3, cutoff=0.6)
        close = [each for folded in nearest for each in names if each.lower() == folded]
    parts = [f"unknown {kind} '{shorten(name)}'."]
    if close:
        parts.append(f"Did you mean {' or '.join(close)}?")
    if hint:
        parts.append(hint)
    elif 0 < len(names) <= 16:
        parts.append(f"Choose from: {', '.join(names)}.")
    return InputError(" ".join(parts))
