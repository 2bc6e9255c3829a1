"""A judgement that the report states."""

from typing import NamedTuple


class Judgement(NamedTuple):
    """One row of the table `findings`, such as that the chosen model is `better` than `svm`."""

    question: str
    subject: str
    """The model, the system or the feature that the question is about."""
    answer: str
