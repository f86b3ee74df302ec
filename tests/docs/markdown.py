"""As much of Markdown as the checks need: fenced blocks, and the text between them."""

import re
from dataclasses import dataclass
from pathlib import Path

FENCED = re.compile(
    r"^(?:<!-- (?:not run: (?P<excuse>[^\n]+)|given: (?P<given>[^\n]+)) -->\n)?"
    r"```(?P<language>\w*)\n(?P<text>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    line: int  # of the opening fence
    language: str
    text: str
    excuse: str | None  # why it is not run
    given: str | None  # the declarations that a fragment of C takes for granted


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def blocks(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(line_at(text, m.start("language")), *m.group("language", "text", "excuse", "given"))
        for m in FENCED.finditer(text)
    ]


def prose(page: Path) -> str:
    """The page with its blocks blanked, so that lines keep their numbers."""
    return FENCED.sub(lambda m: "\n" * m[0].count("\n"), page.read_text(encoding="utf-8"))
