"""Every colour. The table paints its own ground, and the rest keeps to shades that read on light and dark."""

from collections.abc import Mapping

from prompt_toolkit.styles import Style

_DICE = {  # the body, and the pips
    "ivory": ("#ffffd7", "#080808"),
    "coral": ("#d75f5f", "#ffffff"),
    "stone": ("#afd7d7", "#303030"),
    "mint": ("#afff87", "#080808"),
    "amber": ("#ffaf5f", "#080808"),
    "gold": ("#ffd700", "#080808"),
}
_COLOURS = {
    "plain": "bg:default fg:default",
    "bar": "bg:#303030 #e4e4e4",
    "brand": "bg:#ffd700 #080808 bold",
    "felt": "bg:#005f5f #eeeeee",
    "felt.middle": "bg:#008787",
    "rail": "bg:#1c1c1c",
    "stale felt": "bg:#444444",
    "stale felt.middle": "bg:#3a3a3a",
    "faint": "#c6c6c6",
    "strong": "bold #ffffff",
    "acting": "bold #ffd700",
    "progress": "#ffd700",
    "clock": "bg:#eeeeee #080808 bold",
    "alarm": "bg:#af0000 #ffffff bold",
    "sign": "bg:#ffd700 #080808 bold",
    "card": "bg:#ffffd7 #1c1c1c",
    "card.headline": "bold #875f00",
    "mark": "bold #ffd700",
    "tone.score": "bold",
    "button": "bg:#444444 #ffffff",
    "focus": "bg:#ffd700 #080808 bold",
    "prompt": "bold",
    "title": "bold",
    "dim": "#808080",
    "qr": "bg:#ffffff #000000",
    "tone.notice": "#af8700",
    "tone.error": "#d75f5f bold",
    "tone.early": "#d75f5f bold",
    "tone.chat": "#0087d7",
    "tone.coach": "#00af87 bold",
    "graph.above": "#00af87",
    "graph.below": "#d75f5f",
    **{f"edge.{name}": body for name, (body, _) in _DICE.items()},
    **{f"line.{name}": body for name, (body, _) in _DICE.items() if name != "coral"},
    "line.coral": "#ffafaf",
    **{f"face.{name}": f"bg:{body} {pips}" for name, (body, pips) in _DICE.items()},
}
_MONOCHROME = {
    **dict.fromkeys(("bar", "alarm", "clock", "focus", "chip"), "reverse"),
    **dict.fromkeys(
        ("brand", "strong", "acting", "prompt", "title", "sign", "card.headline", "tone.error", "line.gold"),
        "bold",
    ),
    "bar focus": "noreverse bold",
}


def style_for(*, colour: bool, of_games: Mapping[str, str]) -> Style:
    return Style.from_dict({**_COLOURS, **of_games} if colour else _MONOCHROME)
