"""What all the commands share: --version, and failures as one line on standard error."""

import argparse
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from protocol.errors import CommandError
from protocol.text import clean
from protocol.version import __version__

_SECRETS = re.compile(r"(postgres(?:ql)?:|arguments:.*?--pa[\w-]*).*", re.IGNORECASE)


class Parser(argparse.ArgumentParser):
    """An argument parser that has --version, and reports a mistake in one line."""

    def add_version(self) -> None:
        self.add_argument("--version", action="version", version=f"{self.prog} {__version__}")

    def error(self, message: str) -> NoReturn:
        # argparse repeats a mistyped command line, with any secret in it.
        message = _SECRETS.sub(r"\1 ...", clean(message))
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


@contextmanager
def one_line_errors(program: str) -> Iterator[None]:
    """Turn every way in which a command can fail into an exit status, and at most one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        yield
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Python flushes again on its way out, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except CommandError as error:
        sys.exit(f"{program}: {clean(str(error))}")
    except Exception as error:
        if os.environ.get("FLIP_DEBUG"):
            raise
        cause = clean(f"{type(error).__name__}: {error}")
        sys.exit(f"{program}: unexpected {cause} (FLIP_DEBUG=1 shows where)")
