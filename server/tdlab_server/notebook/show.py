"""`tdlab.show`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tdlab.errors import SpecError, quote, suggest
from tdlab.live.handed import Handed
from tdlab.script import prepare_run
from tdlab.spec.files import spec_in
from tdlab.sweeps.plan import plan_sweep

if TYPE_CHECKING:
    from tdlab_server.notebook.widgets import View

_CONTROLS = "play step timeline speed restart layers present settings more fork drive edit guess"
_CONTROLS += " code tabs options"
_OPTIONS = "theme autoplay step speed title layer tab series by centre band smooth span log heat"


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def show(
    subject: Any,
    *,
    gamma: float | None = None,
    policy: Any = None,
    panels: Sequence[str] | None = None,
    controls: Sequence[str] = _CONTROLS,
    height: int = 540,
    **options: Any,
) -> "View":
    """Show a run or a sweep, live, in a notebook. `options` are those of an embed.

    Given only a world, it shows a learner of your own: call `update` on what it returns. The
    truth is then that of `gamma`, and of `policy` if there is one.
    """
    try:
        from tdlab_server.notebook.widgets import LearnerView, View
    except ModuleNotFoundError:
        cause = "A notebook's view needs anywidget, which is not installed."
        raise SpecError("", cause, "Run pip install anywidget.") from None
    for name in options.keys() - _OPTIONS.split():
        fix = suggest(name, ["gamma", "policy", "panels", "controls", "height", *_OPTIONS.split()])
        where = "A method's settings go in a spec, and a table goes to update."
        raise SpecError(name, f"show has no option {quote(name)}.", f"{where} {fix}")
    given = {"panels": panels, "controls": controls, **options}
    query = {name: _text(value) for name, value in given.items() if value is not None}
    of_result = getattr(subject, "spec", None)
    subject = of_result if isinstance(of_result, Mapping) else spec_in(subject)
    names = subject.keys() if isinstance(subject, Mapping) else set()
    view: View
    if not names & {"env", "agent", "base", "variants"}:
        view = LearnerView(Handed(subject, gamma, policy), query, height)
    elif gamma is not None or policy is not None:
        cause = "This is for a learner of your own, and a spec was given."
        raise SpecError("gamma" if policy is None else "policy", cause, "Put it in the spec.")
    elif names & {"base", "variants"}:
        axes = {axis.name: axis.values for axis in plan_sweep(subject).axes}
        view = View({"sweep": {**subject, "axes": axes}}, query, height)
    else:
        prepare_run(subject)
        view = View({"run": subject}, query, height)
    # Shown now, so that a loop further down the cell can be watched.
    view._ipython_display_()
    return view
