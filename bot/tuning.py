"""Settings of the interpreter, for a process that does nothing but run the bot."""

import gc


def tune_the_interpreter() -> None:
    """Call it once everything is imported.

    Loading a game makes thousands of objects. By default that sets off collection after collection, and now and then
    one that walks every module's objects too.
    """
    gc.freeze()
    gc.set_threshold(20_000)
