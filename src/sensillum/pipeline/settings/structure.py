"""Finding one's way in the nested settings model."""

from typing import Any, get_args

from sensillum.pipeline.settings.base import Section


def section_within(annotation: Any) -> type[Section] | None:
    """Return the section that a field holds, directly or by name."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(section_within, get_args(annotation))), None)
