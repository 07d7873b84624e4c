"""Runs `iikae` commands in forked children, each of which gets SIGKILL at a chosen step of its input and output.

Reads one JSON line for each: [arguments, step]. Answers with the exit status, which is -9 for a child that was killed.
"""

import io
import json
import os
import signal
import socket
import sqlite3
import sys
from contextlib import suppress

from iikae.cli import main

_ON_DISK = {os.fsync, os.unlink, os.mkdir, os.replace, os.rmdir, sqlite3.connect}
_METHODS = {
    "execute": sqlite3.Connection,
    "executemany": sqlite3.Connection,
    "commit": sqlite3.Connection,
    "write": io.BufferedWriter,
    "recv_into": socket.socket,  # The server has had a whole request by then.
}


def die_at(step):
    def count(frame, event, function):
        nonlocal step
        if event == "c_return":
            name = function.__name__
            if function in _ON_DISK or (name in _METHODS and isinstance(function.__self__, _METHODS[name])):
                step -= 1
                if step < 0:
                    os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(count)


def serve():
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for line in sys.stdin:
        arguments, step = json.loads(line)
        if step is None:  # Here, so that every child starts with the dictionary and the modules loaded.
            with suppress(SystemExit):
                main(arguments)
            print(0, file=answers)
        elif child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=answers)
        else:
            try:
                die_at(step)
                main(arguments)
            except SystemExit as ended:
                os._exit(ended.code or 0)
            finally:
                os._exit(70)


if __name__ == "__main__":
    serve()
