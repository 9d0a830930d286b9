"""The gesture recorder's steps and what their buttons do. A screen and a headset show the same."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gestures import GestureError, Recognizer
from gestures.names import LONGEST_NAME, is_name_character
from gestures.templates import Take
from passerby.teaching import pages
from passerby.teaching.folder import GestureFolder
from passerby.teaching.gesture_draft import GestureDraft
from passerby.teaching.response_form import ResponseForm
from passerby.teaching.stroke_preview import LEAST_SIZE, StrokePreview, trimmed
from passerby.ui.forms import Button, Form, FormBody, Note, Row, spread
from passerby.ui.keyboard import Keyboard
from passerby.ui.polylines import Polylines, joined
from passerby_base.errors import PasserbyError
from worlds import TICK, InputFrame
from worlds.simulation.strokes import LONGEST_GESTURE, Strokes

STEPS = NAME, TAKES, TRY, ANSWER = "Name", "Takes", "Try", "Answer"
WORDS, MOVES = "Words", "Moves"
"""Pages within the last step."""
ENOUGH_TAKES = 3
SCORE_EVERY = 0.15
DESKTOP_HINT = "Hold the right button\nand draw the gesture.\n\nFor both hands,\nhold Space too."
HEADSET_HINT = "Hold a trigger, or both,\nand make the gesture."


class GestureRecorder:
    """The form that records a gesture. `leave` is given its name once it is saved, or None."""

    def __init__(
        self, folder: GestureFolder, leave: Callable[[str | None], None], *, in_headset: bool
    ) -> None:
        self._folder = folder
        self._leave = leave
        self._hint = HEADSET_HINT if in_headset else DESKTOP_HINT
        self._name = Keyboard(LONGEST_NAME, _fits_a_name, sentences=False)
        self._draft: GestureDraft | None = None
        self._response = ResponseForm(has_one=False)
        self._recognizer = Recognizer()
        self._strokes: Strokes | None = None
        self._page = NAME
        self._fault = ""
        self._multistroke = False
        self._selected = 0
        self._clock = 0.0
        self._scored_at = 0.0
        self._tried: Take | None = None
        self._form: Form | None = None

    @property
    def draws(self) -> bool:
        return self._page in (TAKES, TRY)

    @property
    def under_way(self) -> bool:
        return bool(self._strokes and self._strokes.attempt)

    @property
    def keyboard(self) -> Keyboard | None:
        return {NAME: self._name, WORDS: self._response.words}.get(self._page)

    @property
    def form(self) -> Form:
        self._form = self._form or self._lay_out()
        return self._form

    def begin(self, name: str) -> None:
        self._name.text = name.replace("_", " ")
        self.act(self.go_on)

    def act(self, action: Callable[[], None]) -> None:
        """Runs a button's action. A fault is shown on the form, and loses nothing."""
        self._fault = ""
        self._form = None
        try:
            action()
        except PasserbyError as fault:
            self._fault = str(fault)

    def go_on(self) -> None:
        self._open_page({NAME: TAKES, TAKES: TRY}.get(self._page, ANSWER))

    def watch(self, frames: Sequence[InputFrame]) -> None:
        """Reads strokes from the user's hands, which move though their world is paused."""
        self._clock += len(frames) * TICK
        for frame in frames if self.draws else ():
            self._strokes = self._strokes or Strokes(frame, lambda take: self._multistroke)
            was_under_way = self.under_way
            ended = self._strokes.step(replace(frame, paused=False), None, TICK)
            if ended:
                self.act(partial(self._finish, ended.take(), ended.seconds))
            elif was_under_way != self.under_way:
                self._form = None
        attempt = self._strokes and self._strokes.attempt
        if attempt and self._page == TRY and self._clock > self._scored_at + SCORE_EVERY:
            self._tried = attempt.take()
            self._scored_at = self._clock
            self._form = None

    def figure(self) -> Polylines | None:
        """What is drawn over the form."""
        if not self.form.shows_body:
            return None
        parts = list(self._thumbnails)
        attempt = self._strokes and self._strokes.attempt
        if attempt:
            parts.append(StrokePreview(attempt.take(), LEAST_SIZE).still(pages.CANVAS, 4))
        elif self._shown:
            parts.append(self._shown.replayed(pages.CANVAS, self._clock))
        return joined(parts) if parts else None

    def _finish(self, take: Take, seconds: float) -> None:
        self._tried = None
        self._clock = 0.0
        self._scored_at = 0.0
        if seconds > LONGEST_GESTURE:
            raise GestureError(f"That went on for over {LONGEST_GESTURE:g} seconds.")
        if self._page == TRY:
            self._tried = take
        elif self._draft:
            self._selected = len(self._draft.takes)
            self._draft.add(take)

    def _open_page(self, page: str) -> None:
        strokes, self._strokes = self._strokes, None
        if strokes and strokes.attempt and strokes.attempt.idle_seconds:  # awaiting another stroke
            self._finish(strokes.attempt.take(), strokes.attempt.seconds)
        if self._page == NAME and page != NAME:
            self._open_draft()
        if page not in (NAME, TAKES) and self._draft:
            if not (self._draft.takes or self._draft.earlier):
                self._page = TAKES
                raise GestureError("Make the gesture at least once first.")
            self._recognizer = self._draft.recognizer()
        self._page = page
        self._tried = None

    def _open_draft(self) -> None:
        if not self._name.text:
            raise GestureError("Give it a name first.")
        old = self._draft
        draft = GestureDraft(self._folder, self._name.text)
        if old and old.name == draft.name:
            return
        if old and old.takes and not draft.takes:  # it has been renamed
            like = draft.template if draft.earlier else old.template
            draft.change(takes=old.takes, mirror=like.mirror, directed=like.directed)
            old.change(takes=())
        self._draft = draft
        self._response = ResponseForm(draft.has_response or draft.is_shipped)
        takes = (take for template in (*draft.earlier, draft.template) for take in template.takes)
        self._multistroke |= any(take.strokes > 1 for take in takes)

    def _select(self, index: int) -> None:
        self._selected = index
        self._clock = 0.0
        if self._draft:
            self._draft.removed = None

    def _save(self, draft: GestureDraft) -> None:
        draft.save(self._response.steps)
        self._leave(draft.name)

    def _lay_out(self) -> Form:
        draft = self._draft
        page = self._page
        self._thumbnails: list[Polylines] = []
        self._shown: StrokePreview | None = None
        rows = []
        body = FormBody([], [])
        note = Note("")
        footer = [Button("Close", partial(self._leave, None)), Button("Next", self.go_on, True)]
        if page == WORDS:
            body = self._response.words.body("What do they say?")
        elif page == MOVES:
            body = self._response.moves(partial(self._open_page, ANSWER))
        elif page == NAME or draft is None:
            body = self._name.body("What is the gesture called?")
        elif page == TAKES:
            body, note = self._takes_page(draft)
            if draft.removed:  # in the same place, so that a double click loses nothing
                footer.insert(1, Button("Put it back", draft.put_back))
            elif draft.takes:
                index = self._selected
                footer.insert(1, Button(f"Remove take {index + 1}", partial(draft.remove, index)))
        elif page == TRY:
            body, note = self._try_page(draft)
        else:
            rows = self._response.rows(partial(self._open_page, MOVES))
            if not self._response.keeps:
                words = self._response.words.text or "Add words…"
                rows.append(Row("Say", [Button(words, partial(self._open_page, WORDS))]))
            note = Note("Everyone will answer so, once you have their eye.")
            footer[-1] = Button("Save", partial(self._save, draft), True)
        now = ANSWER if page in (WORDS, MOVES) else page
        tabs = [Button(step, partial(self._open_page, step), step == now) for step in STEPS]
        title = draft.name.replace("_", " ") if draft and page != NAME else "Record"
        note = Note(self._fault, warns=True) if self._fault else note
        return Form(tabs, rows, footer, title=title, body=body, note=note, act=self.act)

    def _takes_page(self, draft: GestureDraft) -> tuple[FormBody, Note]:
        takes = draft.takes
        template = draft.template
        self._selected = selected = max(min(self._selected, len(takes) - 1), 0)
        self._thumbnails = [
            StrokePreview(trimmed(take)).still(pages.picture_in(pages.slot(k)), 2)
            for k, take in enumerate(takes)
        ]
        self._shown = StrokePreview(takes[selected]) if takes else None
        body = pages.canvas("" if takes or self.under_way else self._hint)
        pages.add_takes(body, draft.doubts, selected, self._select, ENOUGH_TAKES)
        switches = [
            _switch("Left hand mirrors", template.mirror, lambda on: draft.switch(mirror=on)),
            _switch("Direction counts", template.directed, lambda on: draft.switch(directed=on)),
            _switch("Several strokes", self._multistroke, partial(setattr, self, "_multistroke")),
        ]
        body.buttons.extend(spread(switches, pages.SWITCHES))
        doubted = [k for k in (selected, *range(len(takes))) if takes and draft.doubts[k]]
        if doubted:
            return body, Note(f"Take {doubted[0] + 1} {draft.doubts[doubted[0]]}.", warns=True)
        if len(takes) >= ENOUGH_TAKES:
            return body, Note("That is enough. More takes, a little varied, make it surer.")
        if takes:
            return body, Note("Good. And again.")
        if draft.earlier:
            return body, Note("These add to its earlier takes.")
        return body, Note(f"Make it {ENOUGH_TAKES} times.")

    def _try_page(self, draft: GestureDraft) -> tuple[FormBody, Note]:
        body = pages.canvas("" if self._tried or self.under_way else self._hint)
        if self._tried is None:
            return body, Note("Try it, and other gestures too. None is recorded.")
        gesture = self._tried.gesture()
        self._shown = StrokePreview(self._tried)
        recognizer = self._recognizer
        scores = recognizer.scores(gesture)
        body.shapes.extend(pages.score_bars(scores, recognizer.threshold, draft.name))
        if self.under_way:
            return body, Note("")
        if (match := recognizer.recognize(gesture)).name is None:
            return body, Note(f"Not recognised: {match.reason}.", warns=True)
        return body, Note(f"Recognised as {match.name.replace('_', ' ')}.")


def _fits_a_name(character: str) -> bool:
    return character == " " or is_name_character(character)


def _switch(label: str, on: bool, turn: Callable[[bool], None]) -> Button:
    return Button(f"{'☑' if on else '☐'} {label}", partial(turn, not on))
