"""The `fishking` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # The command handles Ctrl-C itself. If it is ignored, as in a background job, it stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # All output has been written, and the command's threads are not Python's to wait for.
    os._exit(_native.run_command(["fishking", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
