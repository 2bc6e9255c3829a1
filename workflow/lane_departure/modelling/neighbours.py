"""The probabilities of a fitted kNN, as scikit-learn gives them, in a fraction of its time.

scikit-learn finds each row's neighbours and their order. A vote needs no order, and for nearly all
rows single precision tells who is among the nearest. The other rows are left to scikit-learn, so
rounding never decides a score, and neither does our own way to break a tie.
"""

import math

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.modelling.models import Estimator

_DISTANCES_AT_ONCE = 1_000_000  # So many stay in the processor's cache.
_FEWEST_ROWS_PER_NEIGHBOUR = 10  # With fewer stored rows, there is no time to save.
_LARGEST_VALUE = 1e15  # The square of a larger one might not fit into single precision.


def is_plain_vote(model: Estimator) -> bool:
    """Return whether `model` is a kNN for which `vote_shares` is both right and faster."""
    return (
        isinstance(model, KNeighborsClassifier)
        and model.weights == "uniform"
        and model.effective_metric_ == "euclidean"
        and model.n_samples_fit_ >= _FEWEST_ROWS_PER_NEIGHBOUR * model.n_neighbors
    )


def vote_shares(model: Estimator, values: Floats) -> Floats:
    """Return what `predict_proba` of the kNN `model` gives for the prepared rows in `values`."""
    if not np.abs(values).max() < _LARGEST_VALUE:
        return np.asarray(model.predict_proba(values))
    # scikit-learn has no public way to get the stored rows, or the positions of their classes.
    stored_values = model._fit_X
    stored_classes = model._y
    search = _Search(stored_values, model.n_neighbors)
    shares = np.empty((len(values), len(model.classes_)))
    is_certain = np.empty(len(values), dtype=bool)
    step = max(1, _DISTANCES_AT_ONCE // len(stored_values))
    for start in range(0, len(values), step):
        chunk = slice(start, start + step)
        neighbours, is_certain[chunk] = search.nearest(values[chunk])
        votes = stored_classes[neighbours]
        for position in range(len(model.classes_)):
            shares[chunk, position] = (votes == position).mean(axis=1)
    if not is_certain.all():
        shares[~is_certain] = model.predict_proba(values[~is_certain])
    return shares


class _Search:
    """A search for the k nearest of some stored rows, in single precision.

    The stored rows are dealt into hands, like cards: with 100 hands, hand 7 has the rows 7, 107,
    207 and so on. The k nearest rows lie in the k hands whose own nearest rows are nearest. So only
    those hands are searched.
    """

    def __init__(self, stored: Floats, k: int) -> None:
        self._k = k
        # This size makes the two selections, among hands and within them, about equally long.
        self._hand_size = math.isqrt(len(stored) // (k + 1))
        self._hands = math.ceil(len(stored) / self._hand_size)
        # The squared distance from x to s is |x|² - 2 x·s + |s|². Without |x|², which changes no
        # order, it is the product of (x, 1) and (-2 s, |s|²).
        factors = np.zeros((stored.shape[1] + 1, self._hands * self._hand_size), dtype=np.float32)
        factors[:-1, : len(stored)] = -2 * stored.T
        factors[-1, : len(stored)] = np.square(stored).sum(axis=1)
        factors[-1, len(stored) :] = np.finfo(np.float32).max  # These only fill up the last hands.
        self._factors = factors

    def nearest(self, values: Floats) -> tuple[Integers, Mask]:
        """Return the positions of each row's k neighbours, and whether they are beyond doubt."""
        k = self._k
        row_count = len(values)
        with_ones = np.ones((row_count, values.shape[1] + 1), dtype=np.float32)
        with_ones[:, :-1] = values
        distances = with_ones @ self._factors

        # One more than k is found, to see how clearly it lost.
        least_of_hand = distances.reshape(row_count, self._hand_size, self._hands).min(axis=1)
        hands = np.argpartition(least_of_hand, k, axis=1)[:, : k + 1]
        first_hand = self._hands * np.arange(self._hand_size)
        candidates = (first_hand[:, None] + hands[:, None, :]).reshape(row_count, -1)
        row_starts = distances.shape[1] * np.arange(row_count)[:, None]
        of_candidates = distances.take(row_starts + candidates)
        winners = np.argpartition(of_candidates, k, axis=1)[:, : k + 1]
        positions = np.take_along_axis(candidates, winners, axis=1)

        of_winners = distances.take(row_starts + positions)
        last_inside = of_winners[:, :k].max(axis=1)
        first_outside = of_winners[:, k]
        is_certain = first_outside - last_inside > 2 * _rounding_error(values, first_outside)
        return positions[:, :k], is_certain


def _rounding_error(values: Floats, distances: Floats) -> Floats:
    """Return a bound on the error in the `distances` from rows with these `values`.

    The distances are squared and lack |x|², as in `_Search`.
    """
    squared_length = np.square(values).sum(axis=1)
    length = np.sqrt(squared_length)
    longest_stored = length + np.sqrt(np.abs(distances + squared_length))
    sum_of_terms = 2 * length * longest_stored + longest_stored**2
    roundings = values.shape[1] + 3  # There is one for each term, and one for each factor.
    return np.asarray(roundings * np.finfo(np.float32).eps * sum_of_terms)
