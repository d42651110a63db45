"""Makes the dice verifiable, by posting a hash of the seed as play starts and the seed itself as it ends."""

import hashlib
import re
import secrets
from typing import TYPE_CHECKING

from models.archive import Seed

if TYPE_CHECKING:
    from bot.engine.game import Game


def fresh() -> str:
    """Return a new random seed."""
    return secrets.token_hex(32)


def is_seed(text: object) -> bool:
    """Return whether a value has the form of a seed: 64 lower-case hexadecimal digits."""
    return isinstance(text, str) and re.fullmatch("[0-9a-f]{64}", text) is not None


def digest_of(seed: str) -> str:
    """Return the SHA-256 of the seed as it is written, so that `sha256sum` can check it."""
    return hashlib.sha256(seed.encode()).hexdigest()


def adopt(game: "Game", seed: str) -> None:
    """Use this seed from the current journal entry on, without announcing it."""
    game.record.seed = seed
    game.state.add(Seed(first_entry=game.record.last_entry + 1, digest=digest_of(seed)))


def in_use(game: "Game") -> Seed:
    """Return the row of the current seed, and add one for a game that is older than the table of seeds."""
    known = game.state.all(Seed)
    return known[-1] if known else game.state.add(Seed(first_entry=1, digest=digest_of(game.record.seed)))


def promise(game: "Game") -> None:
    """Post the hash of the current seed."""
    game.say(f"🔏 The seed of the dice is hidden until the game ends. Its SHA-256 is `{in_use(game).digest}`.")


def reveal(game: "Game") -> None:
    """Post the current seed and any retired ones, and record that they are known. This does nothing in a trial."""
    # Whoever previews a proposal that would end the game sees what is said here.
    if not game.in_trial:
        for earlier in game.state.all(Seed):
            if earlier.retired:
                earlier.revealed, earlier.retired = earlier.retired, None
                game.say(f"🔏 Before a restore, the seed was `{earlier.revealed}`.")
        in_use(game).revealed = game.record.seed
        game.say(f"🔏 The seed was `{game.record.seed}`. `scribe verify` checks every roll of an export against it.")


def replace(game: "Game", seed: str) -> None:
    """Switch to another seed, and post its hash."""
    adopt(game, seed)
    promise(game)


def retire(game: "Game") -> None:
    """Switch to a new seed. The old one is kept secret until the game ends, since it dealt what is still hidden."""
    old = in_use(game)
    old.retired = game.record.seed
    game.say(f"The old seed, whose SHA-256 is `{old.digest}`, is shown when the game ends.")
    replace(game, fresh())


def replace_if_revealed(game: "Game") -> None:
    """Draw a new seed if the current one has been posted, since anyone could then foretell the dice."""
    if is_revealed(game):
        game.say("🔏 The seed was shown, so a new one is drawn. What the old one hid can now be worked out.")
        replace(game, fresh())


def is_revealed(game: "Game") -> bool:
    """Return whether the current seed has been posted."""
    return any(each.revealed == game.record.seed for each in game.state.all(Seed))
