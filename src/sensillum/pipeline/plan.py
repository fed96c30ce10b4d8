"""What the rules would make today, beside what the results' records say that they are."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snakemake.exceptions import IncompleteCheckpointException

from sensillum.pipeline.records import Record, content_digest, earlier_results, recorded_part

_CHANGES = {
    "step": "another step made it",
    "dataset": "it is of another data set",
    "settings": "its settings changed",
    "code": "its code changed",
    "sources": "your files changed",
    "stamps": "your files changed",
    "texts": "its templates or shipped data changed",
}


@dataclass(frozen=True)
class Step:
    """One job of the workflow, whether or not it has to run. `inputs` are earlier results."""

    outputs: list[Path]
    inputs: list[Path]
    log: Path
    recipe: Callable[[], str]


class Plan:
    """The steps of a Snakemake workflow. It looks at each file once, so make a new one after jobs.

    `rules` maps each rule that has a recipe to its named inputs.
    """

    def __init__(self, rules: Mapping[Any, list[Any]]) -> None:
        self._rules = rules
        self._digests: dict[Path, str | None] = {}
        self._reasons: dict[Path, str | None] = {}
        self._makers: dict[Path, Step | None] = {}

    def step(self, rule: Any, wildcards: Mapping[str, str]) -> Step:
        return Step(
            outputs=_paths(rule.output, wildcards),
            inputs=earlier_results(_paths(self._rules[rule], wildcards)),
            log=_paths(rule.log, wildcards)[0],
            recipe=lambda: rule.params.recipe(SimpleNamespace(**wildcards)),
        )

    def maker(self, result: Path) -> Step | None:
        """Return the step that writes this file, if there is one."""
        if result not in self._makers:
            name = result.as_posix()
            rule = next((rule for rule in self._rules if rule.is_producer(name)), None)
            self._makers[result] = rule and self.step(rule, rule.get_wildcards(name))
        return self._makers[result]

    def behind(self, results: Iterable[Path]) -> Iterator[Step]:
        """Yield the steps that make these results, and all the steps before them, each once."""
        seen: set[Path] = set()
        waiting = list(results)
        while waiting:
            result = waiting.pop()
            if result not in seen and (step := self.maker(result)):
                seen.update(step.outputs)
                waiting += step.inputs
                yield step

    def is_current(self, result: Path) -> bool:
        return not any(self.why_outdated(step) for step in self.behind([result]))

    def why_outdated(self, step: Step) -> str | None:
        """Say why this step must run, even if none before it does."""
        key = step.outputs[0]
        if key not in self._reasons:
            reasons = (self._mismatch(output, step) for output in step.outputs)
            self._reasons[key] = next(filter(None, reasons), None)
        return self._reasons[key]

    def digest(self, result: Path) -> str | None:
        if result not in self._digests:
            self._digests[result] = content_digest(result) if result.is_file() else None
        return self._digests[result]

    def _mismatch(self, output: Path, step: Step) -> str | None:
        if self.digest(output) is None:
            return "it is missing"
        record = Record.of(output)
        if record is None or not record.recipe:
            return "nothing records what it was made from"
        if record.content != self.digest(output):
            return "it was changed or replaced"
        for part, wanted in recorded_part(step.recipe()).items():
            if record.recipe.get(part) != wanted:
                return _CHANGES[part]
        if record.inputs != {path.as_posix(): self.digest(path) for path in step.inputs}:
            return "the results that it was made from changed"
        return None


def _paths(items: Iterable[Any], wildcards: Mapping[str, str]) -> list[Path]:
    """Fill in a rule's patterns, and call its functions."""
    names = []
    for item in items:
        if callable(item):
            # Only chunks wait for a checkpoint, and they are no results.
            with suppress(IncompleteCheckpointException):
                names += item(SimpleNamespace(**wildcards))
        else:
            names.append(item.apply_wildcards(wildcards))
    return [Path(name) for name in names]
