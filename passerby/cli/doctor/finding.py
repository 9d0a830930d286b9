"""One line of the doctor's report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAULT"]
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<5} {self.subject:<10} {self.text}"
