"""The forms in which a method's features may be written. A value is then wᵀx(s)."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model, setting
from tdlab.spec.tables import Reward, listed


class Features(Model):
    title: ClassVar[str]
    # Whether every feature is 0 or 1.
    is_binary: ClassVar[bool] = True

    kind: str


class NoFeatures(Features):
    title = "Table"

    kind: Literal["table"] = "table"


class OneHot(Features):
    title = "One-hot"

    kind: Literal["one-hot"] = "one-hot"


class Aggregation(Features):
    title = "Aggregation"
    mistaken_names = {"bins": "'groups'"}

    kind: Literal["aggregation"] = "aggregation"
    groups: int = setting(
        "groups",
        "Into how many equal bins each dimension is cut. The states of a bin share one weight.",
        default_factory=lambda: 10,
        ge=1,
        le=limits.WEIGHTS,
    )


class Tiles(Features):
    title = "Tile coding"

    kind: Literal["tiles"] = "tiles"
    tilings: int = setting(
        "tilings",
        "How many grids of tiles overlap, each shifted by a fraction of a tile.",
        default=8,
        ge=1,
        le=limits.TILINGS,
    )
    tiles: int = setting(
        "tiles",
        "How many tiles span each dimension. A tiling has one more, to allow for its shift.",
        default_factory=lambda: 8,
        ge=1,
        le=limits.WEIGHTS,
    )


class Fourier(Features):
    title = "Fourier"
    is_binary = False

    kind: Literal["fourier"] = "fourier"
    order: int = setting(
        "order",
        "The most half waves that a cosine makes along each dimension.",
        default_factory=lambda: 5,
        ge=0,
        le=limits.ACTIVE_FEATURES,
    )


def _rows(given: Any) -> Any:
    """An array marks a wall by a row of NaN."""
    rows = listed(given)
    if not isinstance(rows, list):
        return rows
    rows = [listed(row) for row in rows]
    for state, row in enumerate(rows):
        if isinstance(row, list) and None in row and any(each is not None for each in row):
            cause = f"Row {state:,} has NaN or null among its numbers."
            raise SpecError("", cause, "Write 0 for a feature that is not active.")
    return [None if isinstance(row, list) and None in row else row for row in rows]


class Matrix(Features):
    title = "Matrix"
    is_binary = False
    mistaken_names = {"matrix": "'rows'", "initial_weights": "'weights'"}

    kind: Literal["matrix"] = "matrix"
    rows: Annotated[list[list[Reward] | None], BeforeValidator(_rows)] = Field(
        min_length=1, description="Each state's features; null for a wall or a terminal."
    )
    weights: Annotated[list[Reward], BeforeValidator(listed)] = Field(
        default=[], description="What the weights start at. Left out, they are 0."
    )

    @property
    def count(self) -> int:
        return len(next((row for row in self.rows if row is not None), []))

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        count = self.count
        for state, row in enumerate(self.rows):
            if row is not None and len(row) != count:
                cause = f"Row {state:,} has {len(row):,} features, and the first has {count:,}."
                raise SpecError("rows", cause, "Give every row the same number.")
        if not any(any(row or ()) for row in self.rows):
            raise SpecError("rows", "No feature is ever active.", "Put numbers other than 0 in it.")
        if self.weights and len(self.weights) != count:
            cause = f"It has {len(self.weights):,} weights for {count:,} features."
            raise SpecError("weights", cause, "Give one for each feature.")
        return self


FEATURES: dict[str, type[Features]] = {
    "table": NoFeatures,
    "one-hot": OneHot,
    "aggregation": Aggregation,
    "tiles": Tiles,
    "fourier": Fourier,
    "matrix": Matrix,
}
_OTHER_NAMES = {"bins": "aggregation", "tile-coding": "tiles"}


def _written_out(given: Any) -> Any:
    """A kind may stand alone, and so may its settings, or a matrix."""
    given = listed(given)
    if isinstance(given, Features):
        return given
    if not isinstance(given, Mapping):
        given = {"rows": given} if isinstance(given, list) else {"kind": given}
    kind = given.get("kind")
    named = [name for name in given if name != "kind"]
    if kind is None:
        implied = (name for name, each in FEATURES.items() if each.fields().keys() & named)
        kind = next(implied, None)
    if kind is None:
        raise SpecError("kind", "This field is required.", suggest("", FEATURES))
    if (kind := _OTHER_NAMES.get(str(kind), str(kind))) not in FEATURES:
        cause = f"There are no features of the kind {quote(given['kind'])}."
        raise SpecError("kind", cause, suggest(kind, FEATURES))
    return {**given, "kind": kind}


AnyFeatures = Annotated[
    Annotated[NoFeatures, Tag("<table>")]
    | Annotated[OneHot, Tag("<one-hot>")]
    | Annotated[Aggregation, Tag("<aggregation>")]
    | Annotated[Tiles, Tag("<tiles>")]
    | Annotated[Fourier, Tag("<fourier>")]
    | Annotated[Matrix, Tag("<matrix>")],
    Discriminator(
        lambda given: f"<{given.kind if isinstance(given, Features) else given['kind']}>"
    ),
    BeforeValidator(_written_out),
]


class WithFeatures(Model):
    features: AnyFeatures = setting(
        "features",
        "What the method sees of a state. With any but a table, it learns a weight for each.",
        default_factory=NoFeatures,
    )


def features_of(agent: object) -> Features | None:
    """None for a method that keeps a table, or a network."""
    features = agent.features if isinstance(agent, WithFeatures) else NoFeatures()
    return None if isinstance(features, NoFeatures) else features
