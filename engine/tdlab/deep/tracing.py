"""Makes a small step fast. At these sizes the cost is in calling torch, not in arithmetic."""

import operator
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import torch
from torch import Tensor, fx
from torch.fx.experimental.proxy_tensor import make_fx

Step = Callable[[], None]

# The tracer keeps its state in globals.
_tracing = threading.Lock()


def _writing_to(result: Any, op: Any, arguments: Any, options: Any) -> Callable[[], object]:
    """Return a call that repeats `op` and leaves its result in the tensors of `result`."""
    name = op.overloadpacket.__name__
    if name == "_to_copy":
        return partial(result.copy_, arguments[0])
    if name == "relu":
        return partial(torch.clamp_min, *arguments, 0.0, out=result)
    if name == "new_zeros":
        return partial(result.zero_)
    if "grad_input" in op.overloadpacket.overloads():
        return partial(op.overloadpacket.grad_input, *arguments, **options, grad_input=result)
    # Torch's own functions take half as long to call as the operators that they stand for.
    if op._schema.is_mutable:
        function = getattr(torch, name, None) or getattr(Tensor, name)
        return partial(function, *arguments, **options)
    with suppress(AttributeError, TypeError):
        call = partial(getattr(torch, name), *arguments, **options, out=result)
        call()
        return call

    def compute_and_copy() -> None:
        for old, new in zip(_as_list(result), _as_list(op(*arguments, **options)), strict=True):
            old.copy_(new)

    return compute_and_copy


def _as_list(result: Any) -> list[Tensor]:
    return [result] if isinstance(result, Tensor) else [each for each in result if each is not None]


def _flattened(step: Step) -> Step:
    """Record the step's operations, autograd's backward pass included, as a list of calls.

    Every result keeps one place in memory, so nothing is allocated and views are taken once.
    """
    traced = make_fx(lambda: step())()  # It miscounts the arguments of a bound method.
    traced.graph.eliminate_dead_code()
    values: dict[fx.Node, Any] = {}
    calls = []
    for node in traced.graph.nodes:
        if node.op == "get_attr":
            values[node] = getattr(traced, node.target).detach()
        elif node.op == "call_function":
            arguments, options = fx.map_arg((node.args, node.kwargs), values.__getitem__)
            values[node] = node.target(*arguments, **options)
            if node.target is not operator.getitem and not node.target.is_view:
                calls.append(_writing_to(values[node], node.target, arguments, options))

    def repeat() -> None:
        for call in calls:
            call()

    return repeat


def _as_cuda_graph(step: Step) -> Step:
    # Libraries such as cuBLAS set themselves up on first use, which cannot be recorded.
    side = torch.cuda.Stream()  # type: ignore[no-untyped-call]
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        step()
    # The graph knows its tensors only by address, so the step that owns them must stay alive.
    return partial(lambda graph, _: graph.replay(), graph, step)


def accelerated(step: Step, device: torch.device) -> Step:
    """`step` may only read and write tensors in place, and this runs it, which changes them."""
    with _tracing:
        flat = _flattened(step)
        return _as_cuda_graph(flat) if device.type == "cuda" else flat
