"""The window on macOS, where pyglet already reports keys by position."""

from pyglet.libs.darwin import cocoapy

from passerby.render.gl.window.base import Window


class MacWindow(Window):
    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__(size)
        _have_quit_close_the_window()


def _have_quit_close_the_window() -> None:
    """Rebind Cmd+Q, which would end the process on the spot, with recordings unfinished."""
    application = cocoapy.ObjCClass("NSApplication").sharedApplication()
    if menu_bar := application.mainMenu():
        menu = menu_bar.itemAtIndex_(0).submenu()
        index = menu.indexOfItemWithTarget_andAction_(None, cocoapy.get_selector("terminate:"))
        if index >= 0:
            menu.itemAtIndex_(index).setAction_(cocoapy.get_selector("performClose:"))
