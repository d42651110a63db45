"""Keeping one person's presses from crowding in."""


class Pacing:
    def __init__(self) -> None:
        #: Each user and button whose click has yet to be answered.
        self.presses: set[tuple[int, str]] = set()
