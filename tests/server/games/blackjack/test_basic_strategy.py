import pytest

from server.games.blackjack.basic_strategy import ROWS, Row, analyse
from server.games.blackjack.cards import ACE, CARDS, hand_of
from server.games.blackjack.chances import Chances
from server.games.blackjack.rules import BlackjackRules, compare, read_natural

# The chart that is printed everywhere for four to eight decks, with the dealer standing on soft 17.
# D is double or else hit, and d is double or else stand. The upcards are 2 to 10, then the ace.
WELL_KNOWN = {
    ("hard", (5, 6, 7, 8)): "HHHHHHHHHH",
    ("hard", (9,)): "HDDDDHHHHH",
    ("hard", (10,)): "DDDDDDDDHH",
    ("hard", (11,)): "DDDDDDDDDH",
    ("hard", (12,)): "HHSSSHHHHH",
    ("hard", (13, 14, 15, 16)): "SSSSSHHHHH",
    ("hard", (17, 18, 19, 20)): "SSSSSSSSSS",
    ("soft", (13, 14)): "HHHDDHHHHH",
    ("soft", (15, 16)): "HHDDDHHHHH",
    ("soft", (17,)): "HDDDDHHHHH",
    ("soft", (18,)): "SddddSSHHH",
    ("soft", (19, 20)): "SSSSSSSSSS",
    ("pair", (2, 3, 7)): "PPPPPPHHHH",
    ("pair", (4,)): "HHHPPHHHHH",
    ("pair", (5,)): "DDDDDDDDHH",
    ("pair", (6,)): "PPPPPHHHHH",
    ("pair", (8, ACE)): "PPPPPPPPPP",
    ("pair", (9,)): "PPPPPSPPSS",
    ("pair", (10,)): "SSSSSSSSSS",
}
USUAL = {
    (kind, number, upcard): letter
    for (kind, numbers), letters in WELL_KNOWN.items()
    for number in numbers
    for upcard, letter in zip(CARDS, letters, strict=True)
}


def letter(ranked):
    if ranked[0] == "double":
        return "D" if ranked.index("hit") < ranked.index("stand") else "d"
    return {"hit": "H", "stand": "S", "split": "P", "surrender": "R"}[ranked[0]]


@pytest.mark.parametrize(
    ("options", "reference", "changes"),
    [
        ({}, 0.00430, {}),
        (
            {"hit_soft_17": True},
            0.00641,
            {("hard", 11, ACE): "D", ("soft", 18, 2): "d", ("soft", 19, 6): "d"},
        ),
        (
            {"double_after_split": False},
            0.00570,
            {("pair", *cell): "H" for cell in [(2, 2), (2, 3), (3, 2), (3, 3), (4, 5), (4, 6), (6, 2)]},
        ),
        (
            {"surrender": True},
            0.00358,
            {("hard", *cell): "R" for cell in [(15, 10), (16, 9), (16, 10), (16, ACE)]},
        ),
        ({"natural": read_natural("6:5")}, 0.01788, {}),
    ],
    ids=str,
)
def test_six_decks_give_the_well_known_chart_and_the_reference_edge(options, reference, changes):
    chart, edge = analyse(BlackjackRules(**options))

    assert {(*row, up): letter(chart[up][row]) for row in ROWS for up in CARDS} == USUAL | changes
    # The references were dealt to a cut card, which costs the player about 0.02.
    assert 0.0001 < reference - edge < 0.0004


def test_a_single_deck_has_a_chart_of_its_own_and_favours_the_player():
    chart, edge = analyse(BlackjackRules(decks=1))

    assert chart[6][Row("hard", 8)][0] == chart[ACE][Row("hard", 11)][0] == "double"
    assert chart[10][Row("pair", 7)][0] == chart[ACE][Row("soft", 18)][0] == "stand"
    assert edge == pytest.approx(-0.0015, abs=0.0002)


@pytest.mark.parametrize(("decks", "error"), [(6, 0.0001), (1, 0.003)])
def test_adding_up_the_effects_of_cards_is_close_to_playing_the_dealer_out(decks, error):
    rules, held = BlackjackRules(decks=decks), (10, 4, 2)
    chances = Chances(rules, 9)

    def played_out(dealer, gone):
        if not rules.dealer_hits(dealer):
            return compare(16, dealer.total)
        draws = chances.of_next(gone).items()
        return sum(chance * played_out(dealer.plus[card], (*gone, card)) for card, chance in draws)

    assert chances.standing(16, held) == pytest.approx(played_out(hand_of(9), held), abs=error)
