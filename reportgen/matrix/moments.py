"""Statistics of columns that can be measured on blocks of rows and added up."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask, is_everything

EPSILON = float(np.finfo(float).eps)


def ratio(top: Floats, bottom: Floats | float, otherwise: float = np.nan) -> Floats:
    """`top / bottom`, and `otherwise` where `bottom` is not positive."""
    quotient = np.empty(np.broadcast(top, bottom).shape)
    quotient.fill(otherwise)
    return np.divide(top, bottom, out=quotient, where=np.greater(bottom, 0))


def quantiles(values: Floats, shares: Floats) -> Floats:
    """A row for each share, from each column's values that are present, as R's type 7."""
    ordered, last = np.sort(values, axis=0), np.maximum((values == values).sum(axis=0) - 1, 0)
    places = np.outer(shares, last)
    low, high = (np.take_along_axis(ordered, f(places).astype(int), 0) for f in (np.floor, np.ceil))
    return np.asarray(low + (high - low) * (places % 1))


@dataclass(frozen=True)
class Moments:
    """For each column, over the values that are present.

    `weight` is their count, or the sum of their rows' weights. `excess` is the sum of their
    distances from `pivot`, which is in their range: so values far from zero lose no digits.
    `squares` is the sum of their squared distances from the mean.
    """

    weight: Floats
    pivot: Floats
    excess: Floats
    squares: Floats
    minimum: Floats
    maximum: Floats
    missing: Integers

    def __add__(self, other: "Moments") -> "Moments":
        """Chan, Golub and LeVeque's update."""
        weight = self.weight + other.weight
        pivot = np.where(self.weight > 0, self.pivot, other.pivot)
        added = other.excess + other.weight * (other.pivot - pivot)
        gap = ratio(self.excess, self.weight, 0) - ratio(added, other.weight, 0)
        return Moments(
            weight,
            pivot,
            self.excess + added,
            self.squares + other.squares + gap**2 * ratio(self.weight * other.weight, weight, 0),
            np.fmin(self.minimum, other.minimum),
            np.fmax(self.maximum, other.maximum),
            self.missing + other.missing,
        )

    @property
    def total(self) -> Floats:
        return self.pivot * self.weight + self.excess

    @cached_property
    def mean(self) -> Floats:
        return ratio(self.total, self.weight)

    @cached_property
    def variance(self) -> Floats:
        """With divisor n − 1, for unweighted rows."""
        return np.where(self.constant & (self.weight > 1), 0, ratio(self.squares, self.weight - 1))

    @cached_property
    def constant(self) -> Mask:
        """Columns whose values differ by rounding at most, whatever their units."""
        size = np.maximum(np.abs(self.minimum), np.abs(self.maximum))
        return ~(self.maximum - self.minimum > 4 * EPSILON * size)

    def columns(self, kept: Integers) -> "Moments":
        if is_everything(kept, len(self.weight)):
            return self
        return Moments(*(getattr(self, field.name)[kept] for field in fields(self)))
