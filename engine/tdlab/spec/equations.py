"""The TeX that the tabular methods' equations are built from. `Agent.formulas` has the macros."""

ONE_STEP = r"\slot{reward} + \slot{gamma} \cdot \source{\slot{next_value}}"


def rule(entry: str, target: str) -> str:
    updated = rf"\updated{{{entry}}}"
    return rf"{{{updated} \leftarrow {updated} + \alpha\,[\,{target} - {updated}\,]}}"


def traced_rule(entry: str, target: str) -> str:
    any_entry, trace = entry.lower().capitalize(), f"z{entry[1:].lower()}"
    error = rf"\delta = {target} - \updated{{{entry}}}"
    return rf"{{{error},}}\quad\allowbreak {{{any_entry} \mathrel{{+}}= \alpha\,\delta\,{trace}}}"


def worked(target: str = ONE_STEP, error: str = r"\text{TD error }\delta", then: str = "") -> str:
    old = r"\updated{\slot{old}}"
    brace = rf"\underbrace{{{target} - \updated{{\slot{{old_term}}}}}}"
    label = rf"\small $\mathstrut {error}\;\slot{{delta_sign}}\;\slot{{delta}}$"
    start = rf"\slot{{new}}\;\slot{{new_sign}}\;{old}"
    return rf"{{{start} + \slot{{alpha}}\,[\,{brace}_{{\mathclap{{\text{{{label}}}}}}}\,]{then}}}"


def one_step(entry: str, next_value: str) -> tuple[str, str]:
    return rule(entry, rf"R + \gamma\,\source{{{next_value}}}"), worked()


def traced(entry: str, next_value: str) -> tuple[str, str]:
    target = rf"R + \gamma\,\source{{{next_value}}}"
    return traced_rule(entry, target), worked(then=r"\cdot \slot{trace}")


def n_step(entry: str, next_value: str, n: int) -> tuple[str, str]:
    rewards = rf"\textstyle\sum_{{k=1}}^{{{n}}} \gamma^{{k-1}} R_k"
    return rule(entry, rf"{{{rewards}}} + \gamma^{{{n}}}\,\source{{{next_value}}}"), worked()


def whole_return(entry: str) -> tuple[str, str]:
    return rule(entry, r"\source{G}"), worked(r"\source{\slot{target}}", r"\text{error}")
