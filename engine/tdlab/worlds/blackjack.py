"""Blackjack. Gymnasium deals the cards; the outcomes here give the exact values.

A natural is a state of its own. Gymnasium reports it as any other soft 21, though it pays more.
"""

from collections import Counter
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from tdlab.spec.base import Model, setting
from tdlab.worlds.pictures import StateTable, TablesPicture
from tdlab.worlds.world import World, world_from_table

STICK, HIT = 0, 1
# The deck is endless, and face cards count 10.
_CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
# A hand is its total, and whether an ace in it counts 11.
Hand = tuple[int, bool]
_NATURAL, _BUST = (22, True), (0, False)
_SOFT = [_NATURAL, *((total, True) for total in range(21, 11, -1))]
_HARD = [(total, False) for total in range(21, 3, -1)]
_STATES = {key: state for state, key in enumerate(product([*_SOFT, *_HARD], _CARDS))}
_END = len(_STATES)


class BlackjackOptions(Model):
    sab: bool = setting(
        "textbook rules", "Whether a natural beats every dealer's hand but a natural.", default=True
    )
    natural: bool = setting(
        "natural pays",
        "Without textbook rules, whether winning with a natural pays 1.5.",
        default=False,
    )


def _with_card(hand: Hand, card: int) -> Hand:
    total, soft = hand
    low = min(total, 21) - 10 * soft + card
    if (soft or card == 1) and low <= 11:
        return low + 10, True
    return (low, False) if low <= 21 else _BUST


def _dealt(first: int, second: int) -> Hand:
    hand = _with_card(_with_card((0, False), first), second)
    return _NATURAL if hand[0] == 21 else hand


@cache
def _dealer_ends(hand: Hand) -> dict[Hand, float]:
    if hand == _BUST or hand[0] >= 17:
        return {hand: 1.0}
    return _mixed(
        [(chance, _dealer_ends(_with_card(hand, card))) for card, chance in _CARDS.items()]
    )


def _mixed(parts: list[tuple[float, dict[Any, float]]]) -> dict[Any, float]:
    mixture: Any = Counter()
    for weight, part in parts:
        mixture.update({key: weight * chance for key, chance in part.items()})
    return dict(mixture)


def _payout(player: Hand, dealer: Hand, options: BlackjackOptions) -> float:
    if options.sab and player == _NATURAL != dealer:
        return 1.0
    result = float(np.sign(min(player[0], 21) - min(dealer[0], 21)))
    return 1.5 if result == 1 and player == _NATURAL and options.natural else result


def states_of(total: int, shown: int, soft: int) -> list[int]:
    """Those that one of Gymnasium's observations may be. A hand that is bust is none."""
    hands = [(total, bool(soft)), *[_NATURAL] * (total == 21 and bool(soft))]
    return [_STATES[hand, shown] for hand in hands if total <= 21 and (hand, shown) in _STATES]


class _Dealer:
    def __init__(self, options: BlackjackOptions) -> None:
        import gymnasium  # Only these worlds should wait for it.

        self._env: Any = gymnasium.make("Blackjack-v1", **options.model_dump()).unwrapped

    def reset(self, seed: int) -> int:
        (total, shown, soft), _ = self._env.reset(seed=seed)
        return _STATES[_NATURAL if total == 21 else (total, bool(soft)), shown]

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        (total, shown, soft), reward, over, _, _ = self._env.step(action)
        return _END if over else _STATES[(total, bool(soft)), shown], reward, over, False


def _picture() -> TablesPicture:
    def table(title: str, hands: list[Hand]) -> StateTable:
        rows = ["BJ" if hand == _NATURAL else str(hand[0]) for hand in hands]
        columns = ["A", *map(str, range(2, 11))]
        first, count = _STATES[hands[0], 1], len(rows) * len(columns)
        return StateTable(title=title, first=first, count=count, rows=rows, columns=columns)

    tables = [table("Usable ace", _SOFT), table("No usable ace", _HARD)]
    return TablesPicture(tables=tables, axes="the player's total by the dealer's card")


def _name(hand: Hand, shown: int) -> str:
    held = "natural" if hand == _NATURAL else f"{'soft' if hand[1] else 'hard'} {hand[0]}"
    return f"{held} v {'A' if shown == 1 else shown}"


def blackjack(options: BlackjackOptions) -> World:
    table, start = {}, np.zeros(_END + 1)
    for (hand, shown), state in _STATES.items():
        ends = _mixed([(p, _dealer_ends(_dealt(shown, card))) for card, p in _CARDS.items()])
        payouts = _mixed([(p, {_payout(hand, end, options): 1.0}) for end, p in ends.items()])
        hands = _mixed([(p, {_with_card(hand, card): 1.0}) for card, p in _CARDS.items()])
        table[state] = {
            STICK: [(p, _END, payout, True) for payout, p in payouts.items()],
            HIT: [
                (p, _END, -1.0, True) if to == _BUST else (p, _STATES[to, shown], 0.0, False)
                for to, p in hands.items()
            ],
        }
    for first, second, shown in product(_CARDS, repeat=3):
        start[_STATES[_dealt(first, second), shown]] += (
            _CARDS[first] * _CARDS[second] * _CARDS[shown]
        )
    names = [*(_name(*key) for key in _STATES), "end"]
    world = world_from_table(table, start, names, ["stick", "hit"], _picture())
    return replace(world, host=partial(_Dealer, options))
