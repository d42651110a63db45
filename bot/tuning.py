"""Tunes the interpreter for a process that does nothing but run the bot."""

import gc
import sys


def tune_the_interpreter() -> None:
    """Make garbage collection rarer and cheaper, and switch threads sooner. Call this once everything is imported.

    Loading a game makes thousands of objects. By default that sets off many collections, and some of them also scan the
    objects of every module.
    """
    gc.freeze()
    gc.set_threshold(20_000)
    # A thread gives up Python's lock at every call to the database. Beside a busy thread it then waits this long to
    # get it back, so at the default of 5 ms one vote would wait for a fifth of a second.
    sys.setswitchinterval(0.0005)
