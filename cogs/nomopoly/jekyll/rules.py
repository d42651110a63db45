"""Runs Dr Jekyll, who gives players potions, and Mr Hyde, who takes their money. They are one piece."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from bot.api import Button, Fact, Game, Mechanic, Option, Value, count, each_of, who, whole
from cogs.core.roster.rules import Statuses
from cogs.nomopoly.board import moving, pawns, purse, squares
from cogs.nomopoly.board.acts import acting, choose, offers
from cogs.nomopoly.board.language import lend_piece, whole_number
from cogs.nomopoly.board.limbo import Limbo
from cogs.nomopoly.board.marks import Mark, Marks, mark_of
from cogs.nomopoly.board.moving import Adrift, Arrived, Chain, Landing
from cogs.nomopoly.board.pawns import PawnKind
from cogs.nomopoly.board.rules import Opening, Timetable, opens, world_timer
from cogs.nomopoly.board.squares import A
from cogs.nomopoly.board.treasuries import give_a_purse
from cogs.nomopoly.board.turns import Modifier, Rolled, SeparateDice
from models import Player
from models.nomopoly import Pawn, Square

jekyll = Mechanic.load(__name__)
doctor, potions, robbery, charity = (jekyll.rules[name] for name in ("doctor", "potions", "robbery", "charity"))
GOOD, EVIL = "Dr Jekyll", "Mr Hyde"
DOCTOR = PawnKind(doctor, "jekyll", lambda _, pawn: pawn.label, rolls=True)
turn = world_timer(
    doctor, "turn", "Dr Jekyll's or Mr Hyde's turn", Timetable.JEKYLL, every="jekyll.interval", minute=None
)
doses = potions.trait("potions", "number", Fraction(0), lent=False)
#: Each potion adds a die to roll, so too many would put the player's turn over the step limit.
_MOST_POTIONS = 100
lend_piece(doctor, "jekyll", DOCTOR)
give_a_purse(DOCTOR)


@dataclass(frozen=True)
class Transformed(Fact):
    """Dr Jekyll has become Mr Hyde, or the reverse."""

    pawn: Pawn


def _funds(game: Game, pawn: Pawn) -> Fraction:
    return purse.number_of(game, pawn, "money")


@opens(doctor, Opening.JEKYLL)
def arrive(game: Game) -> None:
    pawn = DOCTOR.create(game, A, label=GOOD)
    purse.stock(game, pawn, "money", game.settings.whole("jekyll.money"))
    game.hooks.report(Adrift(pawn))


def _pay_for_the_return(game: Game, pawn: Pawn) -> None:
    purse.stock(game, pawn, "money", -game.settings.whole("jekyll.return_cost"))
    doctor.narrate(game, f"{pawn.label} loses {purse.price(game, 'jekyll.return_cost')} on leaving the Null Space.")


limbo = Limbo(
    DOCTOR, "limbo", "Dr Jekyll returns from the Null Space", "jekyll.limbo", before_return=_pay_for_the_return
)


@doctor.on(Adrift)
def start_or_send_to_limbo(game: Game, adrift: Adrift) -> None:
    if DOCTOR.covers(adrift.pawn):
        if adrift.pawn.label == EVIL:
            adrift.pawn.label = GOOD
            doctor.narrate(game, f"{EVIL} loses his square, and turns back into {GOOD}.")
        limbo.start_or_send(game, adrift)


@turn.fires
def take_a_turn(game: Game, _subject: int) -> None:
    pawn = DOCTOR.one(game)
    if pawn is None or pawn.square_id is None:
        return
    if pawn.label == GOOD:
        changes = _funds(game, pawn) <= game.settings.whole("jekyll.broke")
    else:
        changes = _funds(game, pawn) >= game.settings.whole("jekyll.solvent")
    if changes:
        _become(game, pawn, EVIL if pawn.label == GOOD else GOOD)
    if pawn.square_id is not None:
        faces = moving.throw(
            game, game.settings.whole("jekyll.dice" if pawn.label == GOOD else "jekyll.hyde_dice"), "jekyll"
        )
        distance = moving.with_matches(faces)
        matched = f", which with the match count {distance}" if distance != sum(faces) else ""
        pawns.routine(game, pawn)
        doctor.narrate(game, f"🎩 {pawn.label} rolls {moving.sum_of(faces)}{matched}.")
        moving.advance(game, pawn, distance, doctor, Chain(pawn))


def _become(game: Game, pawn: Pawn, label: str) -> None:
    doctor.say(game, f"{pawn.label}, with {purse.dollars(_funds(game, pawn))}, becomes {label}.")
    pawn.label = label
    game.count(f"becomes {label}")
    game.hooks.report(Transformed(pawn))
    game.hooks.settle()


def _ends_his_turn(arrived: Arrived, label: str) -> bool:
    pawn = arrived.pawn
    return DOCTOR.covers(pawn) and pawn.label == label and arrived.chain.turn_of is pawn and arrived.how.lands


@potions.on(Arrived, Landing.BUSINESS)
def hand_out_potions(game: Game, arrived: Arrived) -> None:
    if not _ends_his_turn(arrived, GOOD):
        return
    there = pawns.players_on(game, arrived.square)
    for player in there:
        doses.set(game, player, doses.get(game, player) + 1)
    cost = game.settings.whole("potions.cost") * len(there) if there else game.settings.whole("potions.waste")
    purse.stock(game, arrived.pawn, "money", -cost)
    deed = f"gives a potion to {each_of(map(who, there))}" if there else "finds nobody"
    potions.say(game, f"🧪 {GOOD} {deed}, and loses {purse.dollars(cost)}.")


@potions.answers(SeparateDice)
def potions_add_dice(game: Game, query: SeparateDice) -> Iterable[Modifier]:
    if (held := int(doses.get(game, query.player))) > 0:
        yield Modifier(held, count(held, "potion"))


@potions.on(Rolled)
def use_up_the_potions(game: Game, rolled: Rolled) -> None:
    doses.set(game, rolled.player, Fraction(0))


@potions.answers(Statuses)
def show_the_potions(game: Game, query: Statuses) -> Iterable[str]:
    return [count(held, "potion")] if (held := doses.get(game, query.player)) else []


@robbery.on(Arrived, Landing.BUSINESS)
def rob(game: Game, arrived: Arrived) -> None:
    victims = pawns.players_on(game, *squares.reach(game, arrived.square)) if _ends_his_turn(arrived, EVIL) else []
    for player in victims:
        purse.levy(game, player, game.settings.whole("robbery.amount"))
        purse.stock(game, arrived.pawn, "money", game.settings.whole("robbery.amount"))
    if victims:
        robbery.say(
            game,
            f"{EVIL} takes {purse.price(game, 'robbery.amount')} from {each_of(map(who, victims))}.",
        )


def _in_reach(game: Game, square: Square) -> Pawn | None:
    pawn = DOCTOR.one(game)
    return pawn if pawn and pawns.square_of(game, pawn) in squares.reach(game, square) else None


@charity.action("donate", "Give Dr Jekyll some money, from within reach")
def donate(game: Game, player: Player, dollars: Annotated[int | None, whole("How much")] = None) -> None:
    pawn, least, most = (
        _in_reach(game, acting(game, player)),
        game.settings.whole("charity.least"),
        game.settings.whole("charity.most"),
    )
    if pawn is None or pawn.label != GOOD:
        raise charity.refusal(game, f"Nobody may donate to {EVIL}." if pawn else f"{GOOD} is not within your reach.")
    if dollars is None:
        amounts = dict.fromkeys((least, (least + most) // 2, most))
        raise choose("How much?", donate, "dollars", [Option(str(each), purse.dollars(each)) for each in amounts])
    if not least <= dollars <= most:
        raise charity.refusal(game, f"A donation is from {purse.dollars(least)} to {purse.dollars(most)}.")
    purse.spend(game, player, dollars, "That")
    purse.stock(game, pawn, "money", dollars)
    charity.say(
        game, f"{who(player)} gives {GOOD} {purse.dollars(dollars)}, and he has {purse.dollars(_funds(game, pawn))}."
    )


@offers(charity)
def offer_to_donate(game: Game, _player: Player, square: Square) -> Iterable[Button]:
    return [donate.button("Donate to Dr Jekyll…")] if _in_reach(game, square) else []


@doctor.answers(Marks)
def show_the_doctor(game: Game, _query: Marks) -> Iterable[Mark]:
    for pawn in DOCTOR.all(game):
        yield from mark_of(
            game, pawn, purse.dollars(_funds(game, pawn)), glyph="jekyll" if pawn.label == GOOD else "hyde"
        )


@doctor.values("game")
def game_values(_game: Game) -> Iterable[Value]:
    def set_face(game: Game, _owner: None, evil: bool) -> None:
        for pawn in DOCTOR.all(game):
            if (pawn.label == EVIL) != evil:
                _become(game, pawn, EVIL if evil else GOOD)

    yield Value(
        ("hyde at large",), "yes/no", lambda game, _: any(each.label == EVIL for each in DOCTOR.all(game)), set_face
    )


@potions.values("player")
def player_values(_game: Game) -> Iterable[Value]:
    def set_doses(game: Game, player: Player, number: Fraction) -> None:
        doses.set(game, player, Fraction(whole_number(number, _MOST_POTIONS)))

    yield Value(("potions",), "number", doses.get, set_doses)


@doctor.event("jekyll transforms", Transformed, piece="piece")
def _transformed(_game: Game, change: Transformed) -> dict[str, Any]:
    return {"piece": change.pawn}
