"""flip-sim: what does this betting system really do to my money?"""

from collections.abc import Sequence

from server.command_line import one_line_errors


def main(argv: Sequence[str] | None = None) -> None:
    with one_line_errors("flip-sim"):
        # Imported here, so that Ctrl-C is quiet while it loads.
        from server.lab.sim.commands import obey

        obey(argv)
