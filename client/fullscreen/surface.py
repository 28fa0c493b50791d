"""Shows a canvas in prompt_toolkit, and reports the mouse in its coordinates."""

from collections.abc import Callable

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.mouse_events import MouseEvent

from client.drawing.canvas import Canvas


class Surface(UIControl):
    def __init__(self, paint: Callable[[int, int], Canvas]) -> None:
        self.paint = paint
        self.on_mouse: Callable[[MouseEvent, int, int], None] = lambda event, x, y: None
        self.canvas = paint(0, 0)

    def repaint(self) -> Canvas:
        """Keys can come faster than frames, and each must act on the state that the last one left."""
        self.canvas = self.paint(self.canvas.width, self.canvas.height)
        return self.canvas

    def create_content(self, width: int, height: int) -> UIContent:
        self.canvas = self.paint(width, height)
        lines: list[StyleAndTextTuples] = [
            [(" ".join(f"class:{name}" for name in style.split()), text) for style, text in row]
            for row in self.canvas.spans()
        ]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        index, y = mouse_event.position
        if y < self.canvas.height:
            self.on_mouse(mouse_event, self.canvas.column(y, index), y)
