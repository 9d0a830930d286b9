"""Finds out beforehand whether participants could read all that a study shows them."""

from collections.abc import Iterator

from msgspec.structs import asdict
from PIL import features

from passerby.study.design.study import Study
from passerby.study.session.pages import question_body
from passerby.ui.text import add_font, is_right_to_left, missing_letters
from worlds.errors import WorldError, located
from worlds.files.reading import read_bytes, resolve_path

MAX_FONT_BYTES = 100_000_000


def prepare_font(study: Study) -> None:
    """Puts the study's font into use, and refuses text that cannot be shown with it."""
    with located(str(study.file)):
        with located(f"font, {study.written.font}"):
            font = study.written.font and resolve_path(study.file.parent, study.written.font)
            try:
                add_font(read_bytes(font, MAX_FONT_BYTES) if font else None)
            except (OSError, RuntimeError):
                raise WorldError("it is not a font. Name a .ttf, .ttc or .otf file.") from None
        for place, words in _shown_texts(study):
            if missing := missing_letters(words):
                raise WorldError(
                    f'{place}: the font has no "{missing[:10]}". '
                    'Name one that has, as in font = "NotoSansJP-Regular.ttf".'
                )
            if is_right_to_left(words) and not features.check("raqm"):
                raise WorldError(
                    f"{place}: Pillow needs the FriBiDi library to set text from right to left. "
                    "Install that."
                )
        for questionnaire in study.questionnaires:
            for item in questionnaire.items:
                try:
                    question_body(item, None, lambda value: None)
                except ValueError as cause:
                    raise WorldError(f"{questionnaire.name}, {item.id}: {cause}") from None


def _shown_texts(study: Study) -> Iterator[tuple[str, str]]:
    """Every text that participants see, each after its place in the file."""
    yield "title", study.written.title
    yield "instructions", study.written.instructions
    yield from ((f"words, {key}", words) for key, words in asdict(study.written.words).items())
    for condition in study.conditions:
        yield f"{condition.name}, instructions", condition.written.instructions
    for questionnaire in study.questionnaires:
        yield f"{questionnaire.name}, instructions", questionnaire.instructions
        for item in questionnaire.items:
            for words in (item.text, *item.labels):
                yield f"{questionnaire.name}, {item.id}", words
