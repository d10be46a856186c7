"""Where the course's files are: beside the package in a checkout, inside it once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "bundled"

COURSE_ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
