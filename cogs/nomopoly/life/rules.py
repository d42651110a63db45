"""Plays Conway's Game of Life on the boards, with Seeds as the live cells."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.api import Fact, Game, Mechanic, Windfalls, count, who
from cogs.nomopoly.board import purse, squares
from cogs.nomopoly.board.goods import Dropped, usable
from cogs.nomopoly.board.rules import Opening, Timetable, opens, world_timer
from cogs.nomopoly.forest import rules as forest
from cogs.nomopoly.gold.rules import BIT, gold
from cogs.nomopoly.sky.strikes import strike
from cogs.nomopoly.spells.casting import Casting, spell
from models import Holding, Player, Thing
from models.nomopoly import Square

life = Mechanic.load(__name__)
seeds, generations, germinate, miracle = (life.rules[name] for name in ("seeds", "life", "germinate", "miracle_grow"))
generation = world_timer(
    generations, "generation", "Life moves on a generation", Timetable.LIFE, every="life.interval", minute=30
)


@dataclass(frozen=True)
class GenerationPassed(Fact):
    """A generation of Life has changed which squares have Seeds."""


def living(game: Game, board: str | None = None) -> list[Square]:
    """Return the squares of one board or both that have a Seed."""
    seed = game.state.find(Thing, "seed") if seeds.in_force(game) else None
    owners = (squares.by_id(game, row.owner_id) for row in game.state.all(Holding) if seed and row.thing_id == seed.id)
    return [square for square in owners if square and board in (None, square.board)]


def sow(game: Game, square: Square) -> None:
    purse.stock(game, square, "seed", 1)
    keep_one_seed(game, square)


def keep_one_seed(game: Game, square: Square) -> None:
    """Turn every Seed on the square but one into a Bit of Gold."""
    if (spare := purse.number_of(game, square, "seed") - 1) > 0:
        purse.stock(game, square, "seed", -spare)
        purse.stock(game, square, BIT, spare)
        seeds.say(
            game,
            f"A second Seed on {squares.name(square)} "
            f"{'becomes a Bit of Gold' if gold.in_force(game) else 'vanishes'}.",
        )


@seeds.on(Dropped)
def keep_one_seed_after_a_drop(game: Game, dropped: Dropped) -> None:
    keep_one_seed(game, dropped.square)


def _shake_the_trees(game: Game, board: str | None = None) -> int:
    """Drop a Seed from every tree of one board or both, and return how many fell."""
    wooded = forest.wooded(game, board)
    for square in wooded:
        sow(game, strike(game, square, "A Seed"))
    return len(wooded)


@opens(seeds, Opening.LIFE)
def drop_the_first_seeds(game: Game) -> None:
    _shake_the_trees(game)


@generation.fires
def pass_a_generation(game: Game, _subject: int) -> None:
    alive = {square.id for square in living(game)}
    if not alive and 0 not in game.settings.value("life.births"):
        return
    survivals, births = game.settings.value("life.survivals"), game.settings.value("life.births")
    after = {
        square_id
        for square_id, around in squares.neighbours(game).items()
        if sum(map(alive.__contains__, around)) in (survivals if square_id in alive else births)
    }
    for square_id in sorted(alive ^ after):
        purse.stock(game, game.state.need(Square, square_id), "seed", 1 if square_id in after else -1)
    if alive != after:
        generations.narrate(
            game,
            f"🌱 Life: {len(after - alive)} born and {len(alive - after)} dead, leaving {count(len(after), 'Seed')}.",
        )
        game.hooks.report(GenerationPassed())


@usable(seeds, "seed", "drop it on your square")
def drop(game: Game, player: Player, square: Square) -> None:
    seeds.narrate(game, f"🌱 {who(player)} drops a Seed on {squares.name(square)}.")
    sow(game, square)


@spell(
    germinate, requires=lambda game, cast: None if forest.wooded(game, cast.square.board) else "Your board has no tree."
)
def drop_seeds(game: Game, cast: Casting) -> None:
    germinate.narrate(
        game,
        f"🌱 That shakes down {count(_shake_the_trees(game, cast.square.board), 'Seed')} on board {cast.square.board}.",
    )


def _treeless_seeds(game: Game, cast: Casting) -> list[Square]:
    return [each for each in living(game, cast.square.board) if not forest.tree_on(game, each)] if cast.place else []


@spell(
    miracle,
    surcharge=lambda game, cast: game.settings.number("miracle_grow.per_seed") * len(_treeless_seeds(game, cast)),
    requires=lambda game, cast: (
        None if _treeless_seeds(game, cast) else "No Seed lies on a treeless square of your board."
    ),
)
def grow_trees(game: Game, cast: Casting) -> None:
    grown = sorted(_treeless_seeds(game, cast), key=lambda each: each.number)
    for square in grown:
        purse.stock(game, square, "seed", -1)
        forest.plant(game, square)
    miracle.narrate(game, f"🌳 {'Trees grow' if grown[1:] else 'A tree grows'} on {squares.names(grown)}.")


@generations.event("life changes", GenerationPassed)
def _changed(_game: Game, _passed: GenerationPassed) -> dict[str, Any]:
    return {}


@seeds.answers(Windfalls)
def seed_windfalls(_game: Game, _query: Windfalls) -> Iterable[str]:
    yield from ["let s be random(squares); put 1 Seed on s; for each b in s's borders; put 1 Seed on b; end"] * 2
