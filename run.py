"""Sets Flip up in .venv beside this file, if need be, and runs one of its commands.

python3 run.py server | client | sim | solve | test  [flags]
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONTENTS = VENV / "contents.txt"
COMMANDS = ("server", "client", "sim", "solve", "test")
LINK = """\
# Written by run.py. This module gives way to the package of its name in the clone.
import sys
from importlib.util import module_from_spec, spec_from_file_location

clone = {clone!a}
if clone not in sys.path:
    sys.path.append(clone)
spec = spec_from_file_location(__name__, clone + "/" + __name__ + "/__init__.py")
sys.modules[__name__] = package = module_from_spec(spec)
spec.loader.exec_module(package)
"""


def extras_for(command, flags):
    if command == "test":
        return "test"
    if command == "sim" and any(flag.startswith("--plot") for flag in flags):
        return "plot"
    if command == "server" and any("postgres" in word for word in [*flags, os.environ.get("FLIP_STORE", "")]):
        return "postgres"
    return ""


def set_up(extra):
    """Installs again only when the project has changed or moved, or .venv is broken."""
    sources = bytes(HERE) + (HERE / "pyproject.toml").read_bytes() + (HERE / "run.py").read_bytes()
    wanted = hashlib.sha256(sources).hexdigest()
    stamp = VENV / f"installed-{extra or 'core'}"
    if stamp.exists() and stamp.read_text() == wanted and is_whole():
        return
    remove_path_file()
    if is_whole():
        print("Bringing .venv up to date.", file=sys.stderr)
    else:
        make_venv()
    project = f".[{extra}]" if extra else "."
    pip = [SCRIPTS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-e", project], cwd=HERE, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("run.py: the installation failed; see above. It needs the internet the first time.")
    remove_path_file()
    link_packages()
    list_contents()
    for done in (stamp, VENV / "installed-core"):
        done.write_text(wanted)


def make_venv():
    news = ".venv is broken, so it is being made again." if VENV.exists() else "Setting Flip up in .venv."
    print(news, "This happens once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("run.py: cannot make .venv. On Debian and Ubuntu, install python3-venv first.")


def is_whole():
    """Whether all that was installed is still there, and the Python that it was installed for still runs."""
    try:
        names = CONTENTS.read_text("utf-8", "replace").splitlines() if CONTENTS.exists() else []
        probe = subprocess.run([SCRIPTS / "python", "-I", "-c", "import pip"], capture_output=True)
        return probe.returncode == 0 and all((VENV / name).exists() for name in names)
    except (OSError, ValueError):
        return False


def in_site_packages(pattern):
    return [*VENV.glob(f"[Ll]ib/site-packages/{pattern}"), *VENV.glob(f"lib/*/site-packages/{pattern}")]


def list_contents():
    modules = [*in_site_packages("*.py"), *in_site_packages("*/__init__.py")]
    names = (f"{path.relative_to(VENV)}\n" for path in [*modules, *SCRIPTS.glob("flip-*")])
    CONTENTS.write_text("".join(names), "utf-8")


def remove_path_file():
    """On Windows, Python 3.11 misreads it if the path has an accent. macOS skips it in an iCloud folder."""
    for path_file in in_site_packages("*flip_dice.pth"):
        path_file.unlink()


def link_packages():
    """In place of the path file, so that edits to the source still take effect at once."""
    for pip in in_site_packages("pip"):
        for package in ("client", "protocol", "server"):
            pip.with_name(f"{package}.py").write_text(LINK.format(clone=str(HERE)), "ascii")


def main():
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python meets first)
        sys.exit("run.py: Flip needs Python 3.11 or later.")
    command, flags = "".join(sys.argv[1:2]), sys.argv[2:]
    if command not in COMMANDS:
        print(__doc__, file=sys.stdout if command in ("-h", "--help") else sys.stderr)
        sys.exit(0 if command in ("-h", "--help") else 2)
    set_up(extras_for(command, flags))
    if command == "test":
        os.chdir(HERE)
        argv = [str(SCRIPTS / "python"), "-m", "pytest", "-n", "4", "--dist", "worksteal", *flags]
    else:
        os.environ["FLIP_LAUNCHER"] = "py run.py" if os.name == "nt" else "python3 run.py"
        argv = [str(SCRIPTS / f"flip-{command}"), *flags]
    if os.name != "nt":
        os.execv(argv[0], argv)
    # Windows has no true exec. Ctrl-C reaches the command too, and is its business.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(argv))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
