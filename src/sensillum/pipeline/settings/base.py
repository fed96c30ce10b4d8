"""What every section of the settings shares."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


class Section(BaseModel):
    """A group of settings. Unknown keys are refused, so that a typo cannot pass for a default."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_is_default(cls, given: object) -> object:
        """Let a key without a value, such as a section with its lines commented out, pass."""
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}


class Written(str):
    """Text that remembers the folder of the file that gave it, in case it is a path."""

    folder: Path

    def __new__(cls, text: str, folder: Path) -> Self:
        written = super().__new__(cls, text)
        written.folder = folder
        return written


def _anchored(text: object) -> Path:
    if not isinstance(text, str | Path):
        raise ValueError("give the path of a file.")
    path = (text.folder if isinstance(text, Written) else Path.cwd()) / Path(text).expanduser()
    # A link keeps its own name, which may say what kind of file it is.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"there is no file {path}. Paths count from the settings file's folder.")
    return path


def _fit_for_a_folder(name: str) -> str:
    if not re.fullmatch(r"\w([\w .+-]{0,78}[\w+-])?", name):
        raise ValueError(
            "this name becomes a folder, so start it with a letter or digit, and use up to 80 "
            "letters, digits, spaces and _ . + -"
        )
    return name


AnyPath = Annotated[Path, BeforeValidator(_anchored)]
DataPath = Annotated[AnyPath, AfterValidator(existing)]
DatasetName = Annotated[str, AfterValidator(_fit_for_a_folder)]
Seconds = Annotated[float, Field(gt=0)]
Labels = Annotated[list[str], Field(min_length=1)]
