"""The terminal output of ``sensillum run``: a line for each step, and what went wrong.

Snakemake finds a logger by its package's name, so this one lies beside sensillum.
"""

import logging
import re
import sys
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

_NEWS = ("Nothing to be done", "Report created", "Trying to restart job")
# Each failed job has its own line, and the run ends with their causes.
_REPEATED = ("At least one job did not", "Exiting because a job", "Job failed, going on")


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._steps: dict[int, str] = {}
        self._total = self._targets = 0

    def emit(self, record: logging.LogRecord) -> None:
        line = self.format(record) if self.common_settings.dryrun else self._line(record)
        if line:
            # A job's progress bar may hold the terminal's last line.
            print("\r\033[K" * sys.stderr.isatty() + line, file=sys.stderr, flush=True)

    def _line(self, record: logging.LogRecord) -> str:
        fields: dict[str, Any] = vars(record)
        event, text = fields.get("event"), record.getMessage()
        if event == LogEvent.RUN_INFO:
            # A target that is named, and not a file, counts as a job but is no step.
            rules = fields["stats"]
            self._targets = sum(name == "all" or f"draw_{name}" in rules for name in rules)
            self._total = rules["total"] - self._targets
        elif event == LogEvent.PROGRESS:
            self._total = fields["total"] - self._targets
        elif event == LogEvent.JOB_INFO and fields["rule_msg"]:
            self._steps[fields["jobid"]] = fields["rule_msg"]
            total = max(self._total, len(self._steps))
            return f"[{len(self._steps):{len(str(total))}}/{total}] {fields['rule_msg']}"
        elif event == LogEvent.JOB_ERROR:
            step = self._steps.get(fields["jobid"], fields["rule_name"])
            details = [fields["rule_msg"], *(f"See {log}" for log in fields["log"])]
            return " ".join([f"Failed: {step}.", *filter(None, details)])
        elif "CalledProcessError" in text:
            ending = re.search(r"(died with .*|exit status (?!1\.)\d+)", text)
            return f"A job was stopped, perhaps for want of memory: {ending[0]}" if ending else ""
        elif (
            event == LogEvent.SHELLCMD
            or text.startswith(_NEWS)
            or (record.levelno >= logging.WARNING and not any(part in text for part in _REPEATED))
        ):
            return self.format(record)
        return ""
