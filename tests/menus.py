"""Working and inspecting the menu with no display."""

from itertools import combinations

import shapely

from passerby.panels.shapes import Kind


def press(menu, *labels):
    for label in labels:
        next(button for _, button in menu.form.buttons if button.label == label).press()


def assert_tidy(form):
    texts = [s.box for s in form.panel.shapes if s.kind == Kind.TEXT and s.text]
    for boxes in (texts, [box for box, _ in form.buttons]):
        areas = [shapely.box(x, y, x + width, y + height) for x, y, width, height in boxes]
        assert all(shapely.box(0, 0, form.panel.width, form.panel.height).contains(areas))
        assert not any(a.intersects(b) for a, b in combinations(areas, 2))
