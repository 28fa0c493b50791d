"""Opens the full screen. The first frame is drawn before the rest of the client is even imported."""

import asyncio
import sys
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth, Output, create_output

from client.drawing.banner import draw_banner
from client.drawing.canvas import Canvas, Look
from client.fullscreen.style import style_for
from client.fullscreen.surface import Surface
from client.launch import Launch
from client.state.selection import Selection
from client.terminal import Ending, has_colour, has_unicode, on_signals

_ESCAPE_SECONDS = 0.05


def _first_frame(look: Look, launch: Launch, width: int, height: int) -> Canvas:
    canvas = Canvas(width, height, look, Selection())
    canvas.row(0, "bar").put(0, 0, " FLIP ", "brand")
    draw_banner(canvas.region(0, 1, width, height))
    canvas.put(
        1, height - 2, f"Connecting to {launch.address.label}..." if launch.address else "", "tone.notice"
    )
    return canvas


async def _run(launch: Launch, output: Output) -> Ending:
    look = Look(has_colour(), has_unicode())
    surface, buffer = Surface(partial(_first_frame, look, launch)), Buffer(multiline=False)
    line = BufferControl(buffer, input_processors=[BeforeInput("> ", "class:prompt")])
    menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
    app: Application[None] = Application(
        Layout(FloatContainer(HSplit([Window(surface), Window(line, height=1)]), [menu]), line),
        style=style_for(colour=look.colour, of_games={}),
        color_depth=None if look.colour else ColorDepth.MONOCHROME,
        full_screen=True,
        mouse_support=True,
        min_redraw_interval=0.02,
        output=output,
    )
    app.ttimeoutlen = app.timeoutlen = _ESCAPE_SECONDS
    drawn = asyncio.Event()
    app.after_render += lambda _: drawn.set()
    signals: asyncio.Queue[int] = asyncio.Queue()

    with on_signals(asyncio.get_running_loop().call_soon_threadsafe, signals.put_nowait):
        showing = asyncio.create_task(app.run_async(set_exception_handler=False, handle_sigint=False))
        showing.add_done_callback(lambda _: drawn.set())
        try:
            await drawn.wait()
            from client.fullscreen.interface import FullScreen

            return await FullScreen(launch, look, app, surface, line).run(showing, signals)
        finally:
            if app.is_running and not app.is_done:
                app.exit()
            await asyncio.gather(showing, return_exceptions=True)


def run(launch: Launch) -> Ending | None:
    """None in Git Bash and its kind, which look like terminals but have no console to draw on."""
    try:
        output = create_output()
    except Exception:
        if sys.platform != "win32":
            raise
        return None
    return asyncio.run(_run(launch, output))
