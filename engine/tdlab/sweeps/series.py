"""What can be plotted, and which way is better."""

from tdlab.errors import SpecError, quote, suggest

TITLES = {
    "return": "Return",
    "greedy_return": "Greedy return",
    "steps": "Episode length",
    "error": "RMS error",
    "soft_error": "RMS error against the best ε-greedy policy",
    "value_error": "Mean squared value error",
    "weight_norm": "Norm of the weights",
    "td_error": "Mean |TD error|",
    "loss": "Loss",
    "predicted": "Predicted value of the start",
    "obtained": "Obtained value of the start",
    "largest_change": "Largest change",
}
# The mean square of `error` is the sum of the other two.
SPLIT_TITLES = {
    "squared_error": "Mean squared error",
    "squared_bias": "Bias²",
    "variance": "Variance",
}
# Series that the page draws together, under a name of their own.
COMBINED = {"split": list(SPLIT_TITLES), "returns": ["return", "greedy_return"]}
HIGHER_IS_BETTER = {"return", "greedy_return", "predicted", "obtained"}
# Those that are drawn with the exact policy's return.
RETURNS = {"return", "greedy_return"}


def check_series(name: str, known: dict[str, str]) -> None:
    if name in SPLIT_TITLES.keys() - known.keys():
        cause = f"Only the curves of a sweep with split_error have {quote(name)}."
        raise SpecError("series", cause, 'Set "split_error": true, and ask for its curves.')
    if name not in known:
        raise SpecError("series", f"There is no series {quote(name)} here.", suggest(name, known))
