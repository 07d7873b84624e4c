"""A program that reads sentences on standard input and writes a line for each."""

import os
import re
import shlex
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from iikae.errors import EngineError, UsageError
from iikae.translator.engine import Task
from iikae.translator.engine_options import EngineOptions
from iikae.translator.outside import BadReply, Fault, OutsideEngine

_APERTIUM_PAIR = re.compile(r"([a-z]{2,3})(?:_\w+)?-([a-z]{2,3})(?:_\w+)?")
_SHORT_CODES = {code: code[:2] for code in ("eng", "cat", "fra", "ita", "deu", "eus", "rus", "nld", "isl", "ron")}
_SHORT_CODES |= {"spa": "es", "por": "pt", "glg": "gl", "epo": "eo", "swe": "sv", "pol": "pl", "mkd": "mk", "cym": "cy"}


class CommandEngine(OutsideEngine):
    def __init__(self, command: str, options: EngineOptions) -> None:
        super().__init__(options)
        try:
            self._arguments = shlex.split(command)
        except ValueError as error:
            raise UsageError(f"cannot read the engine's command: {error}") from error
        if not self._arguments[0]:
            raise UsageError("the engine's command is empty")
        self._languages = _apertium_pair(self._arguments)
        self.name = f"command:{self._arguments[0]}"
        self.batch_size = self.request_size = options.batch_size or 500

    def source_language(self) -> str | None:
        return self._languages[0] if self._languages else None

    def target_languages(self) -> list[str]:
        return self._languages[1:]

    def fingerprint(self) -> str:
        return repr((os.getcwd(), self._arguments))

    def _request(self, texts: Sequence[str], task: Task, context: str) -> list[str | None]:
        # Blank lines keep Apertium from moving words between sentences. They also show when a lost line
        # and an extra one have cancelled out in the count.
        lines = self._run("\n\n".join(" ".join(text.splitlines()) for text in texts) + "\n")
        if len(lines) == 2 * len(texts) - 1 and len({line.strip() for line in lines[1::2]}) <= 1:
            return list(lines[::2])
        if len(texts) == 1 and len(written := [line for line in lines if line.strip()]) == 1:
            return list(written)
        if len(lines) == len(texts) and all(line.strip() for line in lines) and self._skips_blank_lines():
            return list(lines)
        raise BadReply(f"wrote {len(lines)} lines for one sentence")

    def _skips_blank_lines(self) -> bool:
        return not self._run("\n")

    def _run(self, text: str) -> list[str]:
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(self._arguments, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        except OSError as error:
            raise EngineError(f"cannot start {self._arguments[0]!r}: {error.strerror}") from error
        with process:
            try:
                written, complaints = process.communicate(text.encode(), self._timeout)
            except subprocess.TimeoutExpired:
                _kill(process)
                raise Fault(f"did not finish in {self._timeout:g} s (see --timeout)") from None
            except BaseException:
                _kill(process)
                raise
        if process.returncode:
            said = (complaints or written).decode(errors="replace").strip().splitlines()
            raise Fault(f"exited with status {process.returncode}" + (f": {said[-1][:200]}" if said else ""))
        try:
            return written.decode("utf-8-sig").removesuffix("\n").split("\n") if written else []
        except UnicodeDecodeError:
            raise BadReply("wrote something that is not UTF-8") from None


def _apertium_pair(arguments: list[str]) -> list[str]:
    """Its two languages, so that stored translations into a third are never mixed into its output."""
    if os.path.basename(arguments[0]) == "apertium" and (pair := _APERTIUM_PAIR.fullmatch(arguments[-1])):
        return [_SHORT_CODES.get(code, code) for code in pair.groups()]
    return []


def _kill(process: subprocess.Popen[bytes]) -> None:
    """The whole group, since a command is often a script that runs a pipeline."""
    with suppress(ProcessLookupError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
