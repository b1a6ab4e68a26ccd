"""The TeX and the pseudocode of the methods that learn from moves.

`Agent.formulas` has the macros. Each is written for a table, and respelt for weights.
"""

from dataclasses import dataclass

from tdlab.spec.agent import Line

_ONE_STEP = r"\slot{reward} + \slot{gamma} \cdot \source{\slot{next_value}}"
_TD_ERROR = r"\text{TD error }\delta"


def _labelled(term: str, label: str) -> str:
    return rf"\underbrace{{{term}}}_{{\mathclap{{\text{{\small $\mathstrut {label}$}}}}}}"


@dataclass(frozen=True)
class Notation:
    estimates_q: bool
    is_linear: bool
    # Whether an importance ratio weights each update.
    has_ratio: bool

    @property
    def learned(self) -> str:
        return "w" if self.is_linear else self._entry[0]

    @property
    def _entry(self) -> str:
        return "Q(S,A)" if self.estimates_q else "V(S)"

    @property
    def _arguments(self) -> str:
        return self._entry[1:]

    def _tex(self, text: str) -> str:
        return text.replace("Q(", r"\hat q(").replace("V(", r"\hat v(") if self.is_linear else text

    def _line(self, text: str, depth: int = 1) -> Line:
        hatted = text.replace("Q(", "q̂(").replace("V(", "v̂(")
        return Line(hatted if self.is_linear else text, depth, "update")

    def _rule(self, target: str, entry: str = "") -> str:
        updated = rf"\updated{{{entry or self._entry}}}"
        step = r"\alpha" + r"\,\rho" * self.has_ratio + rf"\,[\,{target} - {updated}\,]"
        if self.is_linear:
            step = rf"\mathbf w \leftarrow \mathbf w + {step}\,\mathbf x{self._arguments}"
            return self._tex(f"{{{step}}}")
        return rf"{{{updated} \leftarrow {updated} + {step}}}"

    def _worked(self, target: str = _ONE_STEP, error: str = _TD_ERROR, traces: bool = False) -> str:
        """With features, the value moves by α δ times the features' product with themselves."""
        brace = _labelled(
            rf"{target} - \updated{{\slot{{old_term}}}}",
            rf"{error}\;\slot{{delta_sign}}\;\slot{{delta}}",
        )
        step = r"\slot{alpha}"
        if self.has_ratio and not traces:
            step += r"\cdot " + _labelled(r"\slot{ratio}", r"\rho")
        then = r"\cdot \slot{trace}" * traces
        if self.is_linear:
            product = rf"\mathbf {'z' if traces else 'x'}^\top\mathbf x"
            then = r"\cdot " + _labelled(r"\slot{trace}", product)
        start = r"\slot{new}\;\slot{new_sign}\;\updated{\slot{old}}"
        return rf"{{{start} + {step}\,[\,{brace}\,]{then}}}"

    def one_step(self, next_value: str, entry: str = "") -> tuple[str, str]:
        return self._rule(rf"R + \gamma\,\source{{{next_value}}}", entry), self._worked()

    def traced(self, next_value: str) -> tuple[str, str]:
        error = rf"\delta = R + \gamma\,\source{{{next_value}}} - \updated{{{self._entry}}}"
        moved, trace = self._entry.capitalize(), f"z{self._arguments.lower()}"
        if self.is_linear:
            moved, trace = r"\mathbf w", r"\mathbf z"
        step = rf"{moved} \mathrel{{+}}= \alpha\,\delta\,{trace}"
        return self._tex(rf"{{{error},}}\quad\allowbreak {{{step}}}"), self._worked(traces=True)

    def n_step(self, next_value: str, n: int) -> tuple[str, str]:
        rewards = rf"\textstyle\sum_{{k=1}}^{{{n}}} \gamma^{{k-1}} R_k"
        target = rf"{{{rewards}}} + \gamma^{{{n}}}\,\source{{{next_value}}}"
        return self._rule(target), self._worked()

    def whole_return(self) -> tuple[str, str]:
        return self._rule(r"\source{G}"), self._worked(r"\source{\slot{target}}", r"\text{error}")

    def _moving(self, error: str, entry: str, depth: int) -> Line:
        step = f"α{' ρ' * self.has_ratio} {error}"
        text = (
            f"w ← w + {step} x{self._arguments}"
            if self.is_linear
            else f"{entry} ← {entry} + {step}"
        )
        return self._line(text, depth)

    def one_step_lines(self, next_value: str, entry: str = "") -> list[Line]:
        entry = entry or self._entry
        ratio = [self._line("ρ ← π(A|S) / b(A|S)")] * self.has_ratio
        return [
            *ratio,
            self._line(f"δ ← R + γ {next_value} − {entry}"),
            self._moving("δ", entry, 1),
        ]

    def traced_lines(self, next_value: str, traces: str, fade: str = "") -> list[Line]:
        own, replaces = f"z{self._arguments}", traces == "replacing"
        rise = f"{own} ← {'1' if replaces else f'{own} + 1'}"
        if self.is_linear:
            rise = "each active z ← 1" if replaces else f"z ← z + x{self._arguments}"
        return [
            self._line(f"δ ← R + γ {next_value} − {self._entry}"),
            self._line(f"all z ← γλ z{fade}"),
            self._line(rise),
            *[self._line("all z ← z π(A|S) / b(A|S)")] * self.has_ratio,
            Line(f"all {self.learned} ← {self.learned} + α δ z", 1, "trace"),
        ]

    def return_lines(self, when: str, target: str) -> list[Line]:
        error = f"[G − {self._entry}]"
        ratio = [self._line("ρ ← Π π / b over those moves", 2)] * self.has_ratio
        return [
            Line(when, 1),
            *ratio,
            self._line(f"G ← {target}", 2),
            self._moving(error, self._entry, 2),
        ]
