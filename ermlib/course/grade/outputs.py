"""What a cell showed, cut down to plain text and pictures of bounded size."""

import re
from dataclasses import dataclass, field
from typing import Any

from ermlib.course.grade.cells import as_text, image_url, lookup

MAX_CHARACTERS = 10_000
MAX_IMAGE_CHARACTERS = 2_000_000
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f]")


@dataclass
class Outputs:
    text: str = ""
    images: list[str] = field(default_factory=list)
    error: str = ""
    cut_short: bool = False

    def add(self, message_type: str, content: Any) -> None:
        """Take in one of the kernel's messages."""
        if message_type == "stream":
            self._add_text(lookup(content, "text"))
        elif message_type == "error":
            self.set_error(content)
        elif message_type in ("display_data", "execute_result"):
            if image := image_url(lookup(content, "data")):
                self._add_image(image)
            elif text := as_text(lookup(content, "data", "text/plain")):
                self._add_text(text + "\n")

    def set_error(self, content: Any) -> None:
        lines = lookup(content, "traceback")
        if not isinstance(lines, list) or not lines:
            lines = [f"{lookup(content, 'ename')}: {lookup(content, 'evalue')}"]
        self.error = _plain("\n".join(map(str, lines)))[-MAX_CHARACTERS:]

    def _add_text(self, text: Any) -> None:
        text, room = as_text(text) or "", MAX_CHARACTERS - len(self.text)
        self.text += _plain(text[:room])
        self.cut_short |= len(text) > room

    def _add_image(self, image: str) -> None:
        if sum(map(len, self.images)) + len(image) <= MAX_IMAGE_CHARACTERS:
            self.images.append(image)
        else:
            self.cut_short = True


def _plain(text: str) -> str:
    return TERMINAL_CODES.sub("", as_text(text) or "")
