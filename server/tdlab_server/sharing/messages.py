"""What REST says of shares. The page's types are generated from these."""

from typing import Any

from tdlab.worlds.pictures import Shape
from tdlab_server.store.records import ShareKind


class Shared(Shape):
    """What a guest is told of its link."""

    kind: ShareKind
    title: str | None
    targets: list[str]
    """The ids of the runs, or of the sweep. For a lesson, its id and a step, as `td/2`."""
    spec: dict[str, Any] | None
    """The run as it was when it was shared. A reader's copy is made from this."""
    allows_heavy: bool
    """Whether its guests may run DQN, large worlds and large sweeps."""


class ShareInfo(Shared):
    id: str
    created: str
    token: str
    url: str
    is_local: bool
    """Whether the link works on this computer only."""
    showing: str | None
    """The id of the run that a class follows."""
    heads: int
    """How many guests are connected."""


class ShareList(Shape):
    shares: list[ShareInfo]


class Identity(Shape):
    shared: Shared | None
    """Null for the owner."""
