"""How a world is drawn. This is data for the page; learning never reads it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field


class Shape(BaseModel):
    """A JSON object that tdlab sends, with every field present."""

    model_config = ConfigDict(
        json_schema_serialization_defaults_required=True, use_attribute_docstrings=True
    )


class Jump(Shape):
    letter: str
    state: int
    to: int
    reward: float


class GridPicture(Shape):
    kind: Literal["grid"] = "grid"
    rows: list[str]
    """One character a cell: . floor, # wall, S start, T terminal, C cliff."""
    payouts: dict[int, float]
    """What a terminal or a cliff pays, by state."""
    wind: list[int] = []
    bonuses: dict[int, float] = {}
    portals: list[Jump] = []
    dead_end: str = "end"
    """What is written on a terminal that pays nothing."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])


class ChainPicture(Shape):
    kind: Literal["chain"] = "chain"
    start: int
    payouts: dict[int, float]
    """What the terminals at the two ends pay, by state."""


class TaxiPicture(Shape):
    """State = ((row × size + column) × (stands + 1) + passenger) × stands + destination."""

    kind: Literal["taxi"] = "taxi"
    size: int
    stands: dict[str, int]
    """The cell of each stand, by its letter, in the order of their numbers."""
    fences: list[int]
    """The cells that have a fence on their right."""


class Outcome(Shape):
    state: int
    action: int
    probability: float
    next_state: int
    reward: float
    noise: float
    """The standard deviation of the reward."""
    terminated: bool


class GraphPicture(Shape):
    kind: Literal["graph"] = "graph"
    starts: list[int]
    terminals: list[int]
    outcomes: list[Outcome]


class StarPicture(Shape):
    """The last state stands below the others. The last action leads to it from everywhere."""

    kind: Literal["star"] = "star"


class BanditPicture(Shape):
    """The arms are the actions of state 0."""

    kind: Literal["bandit"] = "bandit"
    means: list[float]
    noise: float


class StateTable(Shape):
    """Consecutive states, row by row from the top."""

    title: str
    first: int
    count: int
    rows: list[str]
    columns: list[str]


class TablesPicture(Shape):
    kind: Literal["tables"] = "tables"
    tables: list[StateTable]
    axes: str
    """What the rows and columns are."""


class Dimension(Shape):
    name: str
    low: float
    high: float
    rest: float
    """Where it is held while a map varies two others."""


class SimulatedPicture(Shape):
    kind: Literal["simulated"] = "simulated"
    drawing: Literal["cart-pole", "mountain-car", "acrobot", "image"]
    """The page draws the first three; any other world is shown through its own renderer."""
    dimensions: list[Dimension] = []
    """The numbers of an observation, with the range that maps show. Empty for images."""
    pace: float
    """The steps a second at which it looks natural."""
    has_frames: bool = False
    """Whether the network reads a stack of frames."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def first_axes(self) -> list[int]:
        """The dimensions that a map begins with. In a drawn world the last two say the most."""
        last = len(self.dimensions[: 2 if self.drawing == "image" else None]) - 1
        return [max(0, last - 1), last] if self.dimensions else []


Picture = (
    GridPicture
    | ChainPicture
    | TaxiPicture
    | GraphPicture
    | StarPicture
    | BanditPicture
    | TablesPicture
)
