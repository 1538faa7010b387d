import math
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen._support.messages import say
from reportgen.errors import listing
from reportgen.hints import Dataset
from reportgen.kinds import Context, Step
from reportgen.options import Integer, Positive

Method = Literal[
    "log1p", "log2", "sqrt", "center", "standardize", "pareto", "clr", "snv", "savgol", "diff"
]

_OPTIONS = {"log2": ("offset",), "clr": ("offset",), "savgol": ("window", "order", "derivative")}
_LIMITS = ("min", "max")
_ALONG_ROWS = ("clr", "snv", "savgol")


class Transform(Step[Dataset]):
    """Changes the values of every variable."""

    kind = "transform"
    main = "method"
    example = "transform: log1p"

    method: Method
    """Value by value: `log1p` is log(1 + x), `log2` and `sqrt`. By variable: `center` subtracts the
    mean, `standardize` also divides by the standard deviation, and `pareto` by its square root. By
    row: `clr` is the centred log-ratio, `snv` standardises the row, `savgol` smooths along it, and
    `diff` subtracts the row before."""
    offset: float = 0
    """For `log2` and `clr`: what to add to each value before taking its logarithm."""
    window: Annotated[Integer, Field(ge=3, le=1001)] = 11
    """For `savgol`: the odd number of neighbouring variables that each polynomial is fitted to."""
    order: Annotated[Integer, Field(ge=0, le=10)] = 2
    """For `savgol`: the degree of the polynomials."""
    derivative: Annotated[Integer, Field(ge=0)] = 0
    """For `savgol`: which derivative to take, per step from one variable to the next."""
    max: Positive | None = None
    """For `standardize`: clips the result at this many standard deviations above the mean. Seurat
    and scanpy use 10."""
    min: Annotated[float, Field(lt=0)] | None = None
    """For `standardize`: clips the result from below too, as scanpy does at -10."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for option in sorted(self.model_fields_set):
            takers = [method for method, options in _OPTIONS.items() if option in options]
            takers += ["standardize"] * (option in _LIMITS)
            if takers and self.method not in takers:
                raise ValueError(
                    f"`{option}` is for {listing(takers)}, not {self.method}. Remove it."
                )
        if self.window % 2 == 0 or self.window <= self.order:
            raise ValueError("`window` must be odd, and greater than `order`. Raise it.")
        if self.derivative > self.order:
            raise ValueError("a `derivative` above `order` is zero everywhere. Raise `order`.")
        return self

    def run(self, source: Dataset, context: Context) -> Dataset:
        if self.method in _ALONG_ROWS:
            return source.over_whole_rows(partial(self._transform, context=context))
        return self._transform(source, context)

    def _transform(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.transforms import METHODS, Centring, Clipping

        if issubclass(METHODS[self.method], Centring):
            source.matrix.known_moments = context.remember(source.matrix.moments)
        options = {name: getattr(self, name) for name in _OPTIONS.get(self.method, ())}
        result = source.treat(METHODS[self.method].fit(source, **options), context.note)
        if self.method == "savgol" and _out_of_order(source.variables):
            context.warn(say("savgol-out-of-order"))
        x = say("x-with-offset", sign="+" if self.offset > 0 else "−", offset=abs(self.offset))
        context.describe(say("transform-method", method=self.method, x=x, **options))
        if self.min or self.max:
            context.describe(say("clip-method", least=self.min, most=self.max))
            clipping = Clipping(result.variables, self.min or -math.inf, self.max or math.inf)
            return result.treat(clipping, context.note)
        return result


def _out_of_order(names: Iterable[str]) -> bool:
    try:
        wavelengths = list(map(float, names))
    except ValueError:
        return False
    return sorted(wavelengths) not in (wavelengths, wavelengths[::-1])
