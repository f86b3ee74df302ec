"""Checks that a page's relative links lead to files, and their anchors to headings."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown import line_at, prose

LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]*))?\)")


def anchors(page: Path) -> set[str]:
    """As GitHub makes them. A heading that is repeated gains -1, -2 and so on."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        anchor = stem = re.sub(r"[^\w -]", "", LINK.sub("", heading).lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{stem}-{repeats}"
        found.add(anchor)
    return found


def broken_links(page: Path) -> Iterator[str]:
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in LINK.finditer(text):
        name, anchor = link.groups()
        target = page.parent / name if name else page
        where = f"{page}:{line_at(text, link.start())}"
        if not target.exists():
            yield f"{where}: the link to {name} leads to no file"
        elif anchor and (target.suffix != ".md" or anchor not in anchors(target)):
            yield f"{where}: {target.name} has no heading for #{anchor}"
