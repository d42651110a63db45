"""Defines this section's spells. Other sections add their own with `casting.spell`."""

from collections.abc import Iterable
from fractions import Fraction

from bot.api import ANY_PLAYER, Arg, Fact, Game, Option, Refusal, Scope, count, figure, look_up, players, who
from cogs.core.roster.rules import Statuses
from cogs.core.status.rules import AboutMe
from cogs.nomopoly.axes.rules import wounds_of
from cogs.nomopoly.board import moving, pawns, purse, reshaping, squares
from cogs.nomopoly.board.moving import Departed, How, Move, StepCosts
from cogs.nomopoly.board.rules import Tidy
from cogs.nomopoly.board.squares import ADDRESS
from cogs.nomopoly.board.turns import Modifier, MoreDice, Rolled
from cogs.nomopoly.forest import rules as forest
from cogs.nomopoly.spells import rules as magic
from cogs.nomopoly.spells.casting import Cast, Casting, spell
from cogs.nomopoly.spells.rules import REALM, UpkeepPaid, spells
from models import Player
from models.nomopoly import Enchantment

plane_shift, shove, shield, dispel, seal = (
    spells.rules[name] for name in ("plane_shift", "planar_shove", "mana_shield", "dispel", "planar_seal")
)
mindset, path_finding, mastery, conjuring = (
    spells.rules[name] for name in ("mindset", "path_finding", "mastery", "conjuring")
)
creation, bolt, terrorism, cure = (spells.rules[name] for name in ("creation", "burning_bolt", "terrorism", "cure"))
path_found = path_finding.trait("path found", "yes/no", False)


def _on_my_board(game: Game, player: Player | None) -> list[Player]:
    square = pawns.whereabouts(game, player) if player else None
    return pawns.players_on(game, *squares.of(game, square.board)) if square else []


def _check_board(game: Game, cast: Casting) -> None:
    if cast.target not in _on_my_board(game, cast.caster):
        raise Refusal(f"{who(cast.target)} is not on your board.")


def send_across(game: Game, player: Player, by: Scope) -> None:
    pawn = pawns.of(game, player)
    square = pawns.square_of(game, pawn)
    assert square is not None
    to = squares.sibling(game, square)
    moving.move(game, pawn, to, How.JUMP, by, f"{who(player)} jumps to {squares.name(to)}.", chosen=True)


@spell(plane_shift)
def shift_planes(game: Game, cast: Casting) -> None:
    send_across(game, cast.caster, plane_shift)


@spell(
    shove,
    target=ANY_PLAYER.but(
        "On whom",
        options=lambda game, me: players.as_options(each for each in _on_my_board(game, me) if each is not me),
    ),
)
def shove_across(game: Game, cast: Casting) -> None:
    if cast.target is cast.caster:
        raise Refusal("Planar Shove is for another player. Plane Shift moves you.")
    _check_board(game, cast)
    send_across(game, cast.target, shove)


@spell(shield)
@spell(seal)
@spell(terrorism)
@spell(
    mastery,
    requires=lambda game, _: (
        "Only one Mastery may run, and one is already being kept up." if magic.running(game, mastery) else None
    ),
)
def start_a_continuous_spell(_game: Game, _cast: Casting) -> None:
    """Do nothing, since a continuous spell works through its hooks for as long as it runs."""


@shield.forbids(Cast)
def shield_blocks_spells(game: Game, cast: Cast) -> str | None:
    return (
        f"{who(cast.upon)} is behind a Mana Shield." if cast.upon and magic.running(game, shield, cast.upon) else None
    )


@seal.forbids(Move)
def seal_the_boards(game: Game, move: Move) -> str | None:
    return "The Planar Seal holds." if move.crosses_boards and not move.decreed and magic.running(game, seal) else None


@seal.forbids(Cast)
def seal_the_spells(game: Game, cast: Cast) -> str | None:
    return "The Planar Seal holds." if cast.spell.scope in (plane_shift, shove) and magic.running(game, seal) else None


def _kept_up(game: Game) -> list[tuple[str, Enchantment]]:
    return [(f"{magic.caster_of(game, each).name}'s {magic.name_of(game, each)}", each) for each in magic.running(game)]


def _read_enchantment(game: Game, typed: str) -> Enchantment:
    return look_up(
        typed, [*_kept_up(game), *((str(each.id), each) for each in magic.running(game))], "running spell", by_word=True
    )


@spell(
    dispel,
    target=Arg(
        "Which running spell",
        _read_enchantment,
        lambda game, _: [Option(str(each.id), name) for name, each in _kept_up(game)],
    ),
    requires=lambda game, _: None if magic.running(game) else "No spell is running.",
    takes_extra=True,
)
def try_to_dispel(game: Game, cast: Casting) -> None:
    settings = game.settings
    strength = settings.number("dispel.strength") + settings.number("dispel.per_extra") * cast.extra
    odds = min(
        strength
        / (settings.number("dispel.resistance") + settings.number(f"{magic.rule_of(game, cast.target).name}.cost")),
        Fraction(1),
    )
    chance = f"a chance of {figure(Fraction(round(odds * 1000), 10))}%"
    if game.dice.chance(odds, "dispel"):
        magic.end(game, cast.target, f"it is dispelled, at {chance}")
    else:
        dispel.narrate(
            game,
            f"{who(magic.caster_of(game, cast.target))}'s {magic.name_of(game, cast.target)} holds, against {chance}.",
        )


@spell(mindset, target=REALM.but("Which Realm"))
def change_realm(game: Game, cast: Casting) -> None:
    if cast.target == magic.realm_of(game, cast.caster):
        raise Refusal(f"Your Realm is already {cast.target}.")
    magic.realm.set(game, cast.caster, cast.target)
    mindset.narrate(game, f"{who(cast.caster)} takes up {cast.target}.")


@spell(
    path_finding,
    target=ANY_PLAYER.but(
        "On whom",
        options=lambda game, me: players.as_options(
            each for each in _on_my_board(game, me) if not path_found.get(game, each)
        ),
    ),
)
def find_a_path(game: Game, cast: Casting) -> None:
    _check_board(game, cast)
    if path_found.get(game, cast.target):
        raise Refusal(f"{who(cast.target)} has had Path Finding since their last turn.")
    path_found.set(game, cast.target, True)


@path_finding.answers(MoreDice)
def follow_the_path(game: Game, query: MoreDice) -> Iterable[Modifier]:
    if path_found.get(game, query.player):
        yield Modifier(game.settings.whole("path_finding.dice"), "Path Finding")


@path_finding.answers(Statuses)
def path_finding_status(game: Game, query: Statuses) -> Iterable[str]:
    return ["Path Finding"] if path_found.get(game, query.player) else []


@path_finding.answers(AboutMe)
def my_path(game: Game, query: AboutMe) -> Iterable[str]:
    if path_found.get(game, query.player):
        dice = game.settings.whole("path_finding.dice")
        yield f"Path Finding adds {dice} {'die' if dice == 1 else 'dice'} to your next turn."


@path_finding.on(Rolled)
def lose_the_path(game: Game, rolled: Rolled) -> None:
    path_found.set(game, rolled.player, False)


@mastery.answers(StepCosts)
def change_the_cost_of_wooded_squares(game: Game, query: StepCosts) -> Iterable[Fraction]:
    for each in (
        magic.running(game, mastery) if pawns.PLAYER.covers(query.pawn) and forest.tree_on(game, query.square) else ()
    ):
        yield game.settings.number(
            "mastery.own_step" if each.caster_id == query.pawn.owner_id else "mastery.others_step"
        )


@spell(
    conjuring,
    surcharge=lambda game, _: (
        game.settings.number("conjuring.per_log")
        * sum(purse.number_of(game, each, "log") for each in pawns.contestants(game))
    ),
)
def conjure_wood(game: Game, cast: Casting) -> None:
    purse.gain(game, cast.caster, "log")
    conjuring.narrate(game, f"{who(cast.caster)} gains a Log.")


@spell(creation)
def create_a_square(game: Game, cast: Casting) -> None:
    moving.banish(game, pawns.of(game, cast.caster), creation)
    reshaping.add(game, creation)


def _trees_on_my_board(game: Game, player: Player | None) -> list[Option]:
    square = pawns.whereabouts(game, player) if player else None
    return squares.as_options(forest.wooded(game, square.board)) if square else []


@spell(
    bolt,
    target=ADDRESS.but("The tree on which square", options=_trees_on_my_board),
    requires=lambda game, cast: None if forest.wooded(game, cast.square.board) else "Your board has no tree.",
    surcharge=lambda game, _: -game.settings.number("burning_bolt.per_tree") * len(forest.trees(game)),
)
def burn_a_tree(game: Game, cast: Casting) -> None:
    square = cast.target.find(game, cast.square.board)
    if square not in forest.wooded(game, cast.square.board):
        raise Refusal(f"{squares.name(square)} is not a square of your board with a tree.")
    forest.fell(game, square)
    bolt.narrate(game, f"🔥 The tree on {squares.name(square)} burns down.")


@terrorism.on(UpkeepPaid)
def perhaps_destroy_the_square(game: Game, paid: UpkeepPaid) -> None:
    square = squares.by_id(game, paid.enchantment.square_id)
    if (
        paid.enchantment.spell == terrorism.key
        and square
        and game.dice.chance(game.settings.number("terrorism.chance"), "terrorism")
    ):
        terrorism.say(game, f"{who(magic.caster_of(game, paid.enchantment))}'s Terrorism strikes.")
        reshaping.destroy(game, square, terrorism)


@terrorism.on(Departed)
@terrorism.on(Tidy)
def end_with_the_square(game: Game, change: Fact) -> None:
    for each in magic.running(game, terrorism):
        if squares.by_id(game, each.square_id) is None:
            magic.end(game, each, "its square is gone")
        elif (
            isinstance(change, Departed) and pawns.PLAYER.covers(change.pawn) and change.pawn.owner_id == each.caster_id
        ):
            magic.end(game, each, "its caster has left the square")


@spell(cure, requires=lambda game, cast: None if wounds_of(game, cast.caster) else "You have no wound to cure.")
def cure_a_wound(game: Game, cast: Casting) -> None:
    purse.gain(game, cast.caster, "wounds", -game.settings.whole("cure.wounds"))
    cure.narrate(game, f"{who(cast.caster)} has {count(wounds_of(game, cast.caster), 'wound')} left.")
