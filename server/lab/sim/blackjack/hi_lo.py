"""A player who counts cards by Hi-Lo, and the edge that each count turned out to have."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import floor, sqrt

from server.games.blackjack.cards import ACE, CARDS, DECK, TEN, Card, Hand
from server.games.casino.money import CHIP, Money
from server.lab.sim.blackjack.players import BlackjackPlayer
from server.lab.sim.game_kind import Findings
from server.lab.sim.model.statistics import Z_95

DEFAULT_SPREAD = 8
RAISING_COUNT = 2
INSURING_COUNT = 3
TOP_COUNT = 5
_BOTTOM_COUNT = -2
_TAGS = {card: (card <= 6) - (card >= TEN) for card in CARDS}
_TALLY = "true count"


class HiLoPlayer(BlackjackPlayer):
    """Bets one base bet at a low count, and from there in even steps to `spread` of them at the top count."""

    spread = DEFAULT_SPREAD
    _count_at_deal = 0

    def true_count(self, showing: tuple[Card, ...] = ()) -> int:
        """The running count for each deck that is unseen, rounded down."""
        seen = self.seen + showing
        unseen = round(self.decks_left * len(DECK)) - len(showing)
        return floor(sum([_TAGS[card] for card in seen]) * len(DECK) / unseen)

    def place_bets(self) -> None:
        self._count_at_deal = count = max(_BOTTOM_COUNT, min(self.true_count(), TOP_COUNT))
        steps = TOP_COUNT - RAISING_COUNT + 1
        self._strategy.size = max(1, self.spread * (count - RAISING_COUNT + 1) // steps)
        super().place_bets()

    def insure(self, hand: Hand) -> bool:
        return self.true_count((*hand.cards, ACE)) >= INSURING_COUNT

    def hear_net(self, per_chip: Money) -> None:
        self.session_tally[_TALLY, self._count_at_deal, per_chip] += 1


def findings(tally: Counter[Hashable]) -> list[Findings]:
    """A row for each true count at which a round was dealt."""
    nets: dict[int, Counter[Money]] = {}
    for key, rounds in tally.items():
        if isinstance(key, tuple) and key[0] == _TALLY:
            nets.setdefault(key[1], Counter())[key[2]] = rounds
    if not nets:
        return []
    played = sum(each.total() for each in nets.values())
    rows: list[dict[str, str | float]] = []
    for count, each in sorted(nets.items()):
        label = {_BOTTOM_COUNT: f"{count} or less", 0: "0", TOP_COUNT: f"+{count} or more"}
        edge, margin = _edge([each])
        rows.append(
            {
                "count": count,
                "label": label.get(count, f"{count:+}"),
                "rounds": each.total(),
                "share": each.total() / played,
                "edge": edge,
                "margin": margin,
            }
        )
    columns = {
        "label": ("True count", ""),
        "share": ("Of rounds", ".1%"),
        "edge": ("Your edge", "+.1%"),
        "margin": ("Give or take", ".1%"),
    }
    return [Findings("by_true_count", _sentence(nets), columns, rows, is_headline=True)]


def _sentence(nets: dict[int, Counter[Money]]) -> str:
    bands = {
        f"below a count of +{RAISING_COUNT}": [nets[count] for count in nets if count < RAISING_COUNT],
        f"from +{RAISING_COUNT} up": [nets[count] for count in nets if count >= RAISING_COUNT],
    }
    edges = {name: _edge(band) for name, band in bands.items() if band}
    parts = (f"{edge:+.1%} (give or take {margin:.1%}) {name}" for name, (edge, margin) in edges.items())
    return f"Your edge was {' and '.join(parts)}."


def _edge(tallies: Iterable[Counter[Money]]) -> tuple[float, float]:
    """The mean gain on an initial bet of 1, and the margin of its 95% interval."""
    nets = [item for tally in tallies for item in tally.items()]
    rounds = sum(times for _, times in nets)
    mean = sum(net * times for net, times in nets) / rounds
    # A round swings by a bet or more, even if the few rounds of a rare count happened to be alike.
    squares = max(sum(net * net * times for net, times in nets) / rounds, CHIP * CHIP)
    return mean / CHIP, Z_95 * sqrt(squares / rounds) / CHIP
