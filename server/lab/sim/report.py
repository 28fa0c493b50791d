"""The answer as people read it. Unless details are asked for it fits a screen, and ends in plain words."""

from collections.abc import Callable

from server.lab.sim import words
from server.lab.sim.answer import Answer, Run
from server.lab.sim.chart import chart
from server.lab.sim.details import NOTES, details, findings_table
from server.lab.sim.summary import Estimate, Summary
from server.lab.sim.terminal import Terminal
from server.lab.sim.words import figure, percent

_SCREEN = 23  # rows, which leaves one of 24 for the prompt
_AROUND_A_CHART = 4  # its title, its scale, the row for the broke, and a blank line
_LEAST_CHART_ROWS = 4

Block = list[str]


def report(answer: Answer, terminal: Terminal, in_detail: bool = False) -> str:
    setting = _aside(words.setting(answer), terminal)
    table = _comparison(answer, terminal)
    if in_detail:
        notes = [line for note in NOTES for line in _aside(note, terminal)]
        blocks = [block for run in answer.runs for block in _detailed(answer, run, terminal)]
        last = [] if answer.swept else _paragraphs(answer.runs[0], terminal)
        return _join([*blocks, notes, setting, table, *last])
    setting += _aside("--details shows every table and chart.", terminal)
    run = answer.runs[0]
    paragraphs = _paragraphs(run, terminal)
    if answer.swept or _height([setting, table, *paragraphs]) > _SCREEN:
        return _join([setting, table, _verdict(answer, terminal)])
    for findings in (each for one in run.summaries for each in one.findings if each.is_headline):
        if _height(blocks := [setting, findings_table(findings, terminal), table, *paragraphs]) <= _SCREEN:
            return _join(blocks)
    rows = min(_SCREEN - _height([setting, table, *paragraphs]) - _AROUND_A_CHART, 10)
    first = run.summaries[0]
    has_chart = rows >= _LEAST_CHART_ROWS and (first.paths or len(first.closings) > 2)
    picture = chart(run.plan, first, terminal, rows) if has_chart else []
    return _join([setting, picture, table, *paragraphs])


def _join(blocks: list[Block]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _height(blocks: list[Block]) -> int:
    return sum(len(block) + 1 for block in blocks) - 1


def _aside(text: str, terminal: Terminal) -> Block:
    return [terminal.paint(line, "faint") for line in terminal.wrap(text)]


def _detailed(answer: Answer, run: Run, terminal: Terminal) -> list[Block]:
    if not answer.swept:
        return details(run, terminal)
    title = terminal.heading(f"With --{words.spell_flag(answer.swept)} {run.value}")
    return [title, *details(run, terminal), *_paragraphs(run, terminal)]


def _paragraphs(run: Run, terminal: Terminal) -> list[Block]:
    """For each player: what they do, what comes of it, and whatever else explains that."""
    plan = run.plan
    return [
        terminal.wrap(
            f"{terminal.paint(one.label, 'strong')} {one.does}: {words.finding(plan, one, terminal.paint)}. "
            f"{words.endings(plan, one)} {words.cuts(plan, one)} "
            + " ".join(findings.sentence for findings in one.findings)
        )
        for one in run.summaries
    ]


def _verdict(answer: Answer, terminal: Terminal) -> Block:
    """What stands out in a table that is too long for a paragraph on each row."""
    plan = answer.runs[0].plan
    rows = [(_row_name(answer, run, summary), summary) for run in answer.runs for summary in run.summaries]
    if plan.results:
        name, best = max(rows, key=lambda row: row[1].final.mean.value)
        return terminal.wrap(f"{name} closes with the most, {figure(best.final.mean.value)}.")
    name, best = max(rows, key=lambda row: (row[1].goal or row[1].ahead).value)
    wins = "reaches the goal" if best.goal else "leaves ahead"
    thrifty, least = min(rows, key=lambda row: row[1].loss.value)
    loss = least.loss.value
    text = (
        f"{name} {wins} most often, {percent((best.goal or best.ahead).value, 0)} of the time. "
        f"{thrifty} does best on average, {'losing' if loss >= 0 else 'gaining'} {abs(loss):,.2f}"
        f"{words.luck(plan, least)}."
    )
    if any("safety_limit" in summary.endings for _, summary in rows):
        text += f" Some sessions ended {words.ending(plan, 'safety_limit')}."
    return terminal.wrap(text)


def _row_name(answer: Answer, run: Run, summary: Summary) -> str:
    return (
        f"{summary.label} with --{words.spell_flag(answer.swept)} {run.value}"
        if answer.swept
        else summary.label
    )


def _comparison(answer: Answer, terminal: Terminal) -> Block:
    """The last columns are dropped while there is no room for them."""
    columns = _columns(answer, terminal)
    swept = [words.spell_flag(answer.swept)] if answer.swept else []
    rows = [terminal.heading(*swept, "", *columns)]
    for run in answer.runs:
        value = [f"{run.value:,}" if isinstance(run.value, int) else str(run.value)] * len(swept)
        rows += [[*value, one.label, *(cell(one) for cell in columns.values())] for one in run.summaries]
    while not terminal.fits(lines := terminal.columns(rows, left=1 + len(swept))) and len(rows[0]) > 4:
        rows = [row[:-1] for row in rows]
    return lines


def _columns(answer: Answer, terminal: Terminal) -> dict[str, Callable[[Summary], str]]:
    plan = answer.runs[0].plan
    summaries = [summary for run in answer.runs for summary in run.summaries]

    def give_or_take(estimate: Estimate, text: str, scale: int = 1) -> str:
        if estimate.interval is None:
            return text
        margin = scale * max(abs(end - estimate.value) for end in estimate.interval)
        return f"{text} " + terminal.paint(
            f"{'±' if terminal.unicode else '+-'}{figure(margin + 1e-9)}", "faint"
        )

    def share(estimate: Estimate) -> str:
        return give_or_take(estimate, percent(estimate.value, 3 if plan.exact else 1), 100)

    columns: dict[str, Callable[[Summary], str]]
    if plan.results:
        columns = {
            "Closing stake": lambda one: figure(one.final.mean.value),
            "Most in hand": lambda one: figure((one.maximum or one.final).mean.value),
            f"{plan.house.round_name.title()}s": lambda one: figure(one.duration.mean.value),
        }
    else:
        columns = {
            "Reach goal" if plan.goal else "Leave ahead": lambda one: share(one.goal or one.ahead),
            "Go broke": lambda one: share(one.ruin),
            "Average loss": lambda one: give_or_take(one.loss, f"{round(one.loss.value, 2) + 0.0:,.2f}"),
        }
        if plan.stop_win:
            columns["Stop-win"] = lambda one: percent(one.endings.get("stop_win", 0))
    if any(summary.cuts for summary in summaries):
        columns["Bets cut"] = _most_cut
    columns["Loss/bet"] = lambda one: (
        f"{round(one.loss_per_wagered.value, 9) + 0.0:.2%}" if one.loss_per_wagered else "no bets"
    )
    return columns


def _most_cut(summary: Summary) -> str:
    """All the cuts, and their chief cause."""
    cause = next(iter(summary.cuts), "").replace("maximum", "max.")
    return f"{percent(min(sum(summary.cuts.values()), 1), 0)} {cause}" if cause else "-"
