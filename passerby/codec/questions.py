"""A user's open question and their things, as they are stored and sent."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from passerby.codec.records import encodable
from passerby.codec.snapshot_builder import has_id
from passerby_base.arrays import Ints
from worlds.snapshot import OpenQuestion

LONGEST_QUESTION, LONGEST_PHRASE = 2000, 200
"""Characters in a question, and in a reply or a thing's name."""
MOST_REPLIES, MOST_THINGS = 9, 1000
Phrase: TypeAlias = Annotated[str, Meta(max_length=LONGEST_PHRASE)]
Things: TypeAlias = Annotated[tuple[Phrase, ...], Meta(max_length=MOST_THINGS)]


class QuestionRecord(Struct, array_like=True):
    """An `OpenQuestion`, within limits that a display can show."""

    npc: Annotated[int, Meta(ge=0, lt=2**32)]
    text: Annotated[str, Meta(max_length=LONGEST_QUESTION)]
    replies: Annotated[tuple[Phrase, ...], Meta(max_length=MOST_REPLIES)]


def encode_question(question: OpenQuestion | None) -> QuestionRecord | None:
    if question is None:
        return None
    replies = tuple(map(encode_phrase, question.replies[:MOST_REPLIES]))
    return QuestionRecord(int(question.npc), encodable(question.text[:LONGEST_QUESTION]), replies)


def decode_question(record: QuestionRecord | None, ids: Ints) -> OpenQuestion | None:
    """The question, if its asker is among the NPCs with those ids."""
    if record is None or not has_id(ids, record.npc):
        return None
    return OpenQuestion(record.npc, record.text, record.replies)


def encode_things(things: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(encode_phrase, things[:MOST_THINGS]))


def encode_phrase(words: str) -> str:
    return encodable(words[:LONGEST_PHRASE])
