"""The base model and the data folder, which every package uses."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

_PACKAGE = Path(__file__).resolve().parent
# A wheel has the folder inside the package, and a checkout beside it.
RESPONSES = _PACKAGE / "responses" if (_PACKAGE / "responses").is_dir() else _PACKAGE.parent / "responses"


class Frozen(BaseModel):
    """An immutable value that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")
