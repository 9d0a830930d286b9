"""One texture that holds every line of text in use."""

import moderngl

from passerby.panels.lettering import OVERHANG, paint

SIZE = (4096, 2048)
Patch = tuple[int, int, int, int]
"""Left, top, width and height in texels."""


class AtlasFull(Exception):
    pass


class Atlas:
    """Lines go side by side on shelves. A line is painted whole, so that it keeps its shaping."""

    def __init__(self, gl: moderngl.Context) -> None:
        self.texture = gl.texture(SIZE, 1)
        self.empty()

    def empty(self) -> None:
        self._patches: dict[tuple[str, bool], Patch] = {}
        self._left = self._top = 0

    def find(self, line: str, bold: bool) -> Patch:
        if (line, bold) not in self._patches:
            self._patches[line, bold] = self._add(line, bold)
        return self._patches[line, bold]

    def _add(self, line: str, bold: bool) -> Patch:
        image = paint(line, bold)
        if image.width > SIZE[0]:
            image = image.resize((SIZE[0], image.height))
        if self._left + image.width > SIZE[0]:
            self._left, self._top = 0, self._top + image.height
        if self._top + image.height > SIZE[1]:
            raise AtlasFull
        left, self._left = self._left, self._left + image.width
        self.texture.write(image.tobytes(), (left, self._top, *image.size))
        return left + OVERHANG, self._top, image.width - 2 * OVERHANG, image.height
