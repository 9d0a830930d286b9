"""What a batch sends to its workers, and what they send back."""

from typing import Literal

import msgspec
from msgspec import Struct

from passerby.codec.records import WorldRecord
from passerby.codec.world import pack_world
from passerby.study.design.study import Condition
from passerby.study.design.study_file import ConditionTable


class JobSpec(Struct):
    """A condition, with the content of every file that it names."""

    condition: str
    world: WorldRecord
    files: dict[str, bytes]
    seconds: float
    written: ConditionTable


class JobResult(Struct, kw_only=True):
    """The measures of one run: a line of the batch's log."""

    version: Literal[1] = 1
    simulated: bool = True
    condition: str
    seed: int
    passerby: str
    platform: str
    measures: dict[str, int | float | None]


def encode_job_spec(condition: Condition) -> bytes:
    record, files = pack_world(condition.world, ())
    spec = JobSpec(condition.name, record, files, condition.seconds, condition.written)
    return msgspec.msgpack.encode(spec, enc_hook=lambda number: number.item())
