"""Keeps a secret word that pays whoever uses it in a passed proposal, and gives players hints to it."""

import re
from collections.abc import Iterable
from functools import cache, partial
from importlib.resources import files
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    SECRET,
    Button,
    Caller,
    Game,
    Mechanic,
    Message,
    Refusal,
    SecretsDropped,
    count,
    echo,
    escape,
    fold,
    line,
    literal,
    who,
)
from cogs.core.admin.rules import Reason, Secret, Secrets, correcting
from cogs.core.ballots.rules import ProposalClosed, Status, author_of
from cogs.core.holdings.assets import Asset, Assets
from cogs.nomopoly.board import goods, pawns, purse
from cogs.nomopoly.board.acts import offers
from cogs.nomopoly.board.moving import Arrived, Landing
from cogs.nomopoly.board.rules import Opening, is_open, opens, tidies
from cogs.nomopoly.paint.rules import SILVER, lands_on
from cogs.nomopoly.spells.casting import Casting, spell
from models import Player
from models.nomopoly import KnownHint, RetiredWord, SecretWord, Square

words = Mechanic.load(__name__)
the_word, hinting = words.rules["word"], words.rules["hints"]
divination, scrying = words.rules["divination"], words.rules["scrying"]
_PURPOSE, _MOST_HINTS = f"{SECRET}word", 40


@cache
def vocabulary() -> list[str]:
    return (files(__package__) / "words.txt").read_text(encoding="utf-8").split()


def _current(game: Game) -> SecretWord | None:
    return next(iter(game.state.all(SecretWord)), None) if the_word.in_force(game) else None


def _set_the_word(game: Game, word: str, hints: list[str] | None = None) -> None:
    for row in (*game.state.all(SecretWord), *game.state.all(KnownHint)):
        game.state.remove(row)
    if hints is None:
        letters = game.dice.shuffled(list(enumerate(word.upper(), 1)), _PURPOSE)
        hints = [
            f"It has {count(len(word), 'letter')}.",
            *(f"Letter {place} is {letter}." for place, letter in letters),
        ]
    game.state.add(SecretWord(word=word, hints=hints))


@opens(the_word, Opening.WORDS)
def choose_a_word(game: Game) -> None:
    retired = [row.word for row in game.state.all(RetiredWord)]
    # Once every word has been used, the word that was retired longest ago is used again.
    lately = set(retired[-len(vocabulary()) + 1 :])
    _set_the_word(game, game.dice.pick([each for each in vocabulary() if each not in lately], _PURPOSE))


@the_word.on(SecretsDropped)
def choose_afresh(game: Game, _dropped: SecretsDropped) -> None:
    if is_open.get(game):
        choose_a_word(game)
        game.say("Drawn afresh: the secret word and its hints.")


@the_word.on(ProposalClosed)
def listen_for_the_word(game: Game, closed: ProposalClosed) -> None:
    secret, proposal = _current(game), closed.proposal
    said = fold(f"{proposal.title} {proposal.text} {proposal.effects}".replace("_", " "))
    # A preview closes the vote too, and would let a proposal test its guesses for free.
    if game.in_trial or secret is None or not re.search(rf"(?<!\w){re.escape(fold(secret.word))}(?!\w)", said):
        return
    author, prize = author_of(game, proposal), game.settings.whole("word.prize")
    guesses = len(set(re.findall(r"\w+", said)) & set(vocabulary()))
    honest = guesses <= game.settings.whole("word.most_guesses")
    paid = proposal.status == Status.PASSED and honest and pawns.find(game, author)
    purse.gain(game, author, "money", prize if paid else 0)
    earns = (
        f" {who(author)} gains {purse.dollars(prize)}."
        if paid
        else ""
        if honest
        else " It guessed too many words to earn anything."
    )
    the_word.say(
        game,
        f"🔤 {proposal.capital_name} held the secret word, {echo(secret.word)}.{earns} A new word has been chosen.",
    )
    game.count("secret word said")
    game.state.add(RetiredWord(word=fold(secret.word)))
    choose_a_word(game)


def _knows(game: Game, player: Player, number: int) -> bool:
    return game.state.find(KnownHint, player.id, number) is not None


def _next_hint(game: Game, player: Player) -> int | None:
    secret = _current(game) if hinting.in_force(game) else None
    return (
        next((number for number in range(1, len(secret.hints) + 1) if not _knows(game, player, number)), None)
        if secret
        else None
    )


def _learn(game: Game, player: Player, number: int) -> None:
    secret = _current(game)
    assert secret is not None
    game.state.add(KnownHint(player_id=player.id, number=number))
    game.tell(player, f"Hint {number} to the secret word: {escape(secret.hints[number - 1])}")


@hinting.on(Arrived, Landing.COLOUR)
def hint_on_silver(game: Game, arrived: Arrived) -> None:
    player = lands_on(game, arrived, SILVER)
    if player and game.in_trial:
        # A preview doesn't say whether a hint is left, since the number of hints reveals the word's length.
        hinting.say(game, f"Silver: {who(player)} may get a hint to the secret word.")
    elif player and (number := _next_hint(game, player)):
        _learn(game, player, number)
        hinting.say(game, f"Silver: {who(player)} gets hint {number} to the secret word.")


def _needs_a_hint(game: Game, cast: Casting) -> str | None:
    return None if _next_hint(game, cast.caster) else "There is no hint that you lack."


def _needs_a_ball(game: Game, cast: Casting) -> str | None:
    return (
        _needs_a_hint(game, cast)
        if purse.number_of(game, cast.caster, "crystal_ball")
        else "Verbal Scrying takes the Crystal Ball."
    )


@spell(divination, requires=_needs_a_hint)
@spell(scrying, requires=_needs_a_ball)
def divine(game: Game, cast: Casting) -> None:
    if number := _next_hint(game, cast.caster):
        _learn(game, cast.caster, number)


@hinting.answers(Assets)
def hints_can_be_traded(game: Game, _query: Assets) -> Iterable[Asset]:
    def objection(number: int, giver: Player, taker: Player) -> str | None:
        if _knows(game, taker, number) or not pawns.find(game, taker):
            return f"{who(taker)} has no use for hint {number}."
        return goods.out_of_reach(game, giver, taker)

    def hand_over(number: int, _giver: Player, taker: Player) -> None:
        _learn(game, taker, number)

    secret = _current(game)
    for number in sorted({row.number for row in game.state.all(KnownHint)}) if secret else ():
        assert secret is not None
        owners = tuple(each for each in pawns.contestants(game) if _knows(game, each, number))
        yield Asset(
            f"hint:{secret.id}:{number}",
            f"Hint {number}",
            owners,
            partial(hand_over, number),
            partial(objection, number),
        )


@tidies(words)
def forget_a_leavers_hints(game: Game) -> None:
    for row in game.state.all(KnownHint):
        if game.state.need(Player, row.player_id).seat is None:
            game.state.remove(row)


@hinting.action("hints", "See your hints to the secret word", phases=ANY_PHASE, weight=0.1, personal=True)
def my_hints(game: Game, player: Player) -> Message:
    secret = _current(game)
    lines = [
        f"{number}. {escape(hint)}"
        for number, hint in enumerate(secret.hints if secret else (), 1)
        if _knows(game, player, number)
    ]
    how = f"A proposal that holds the word and passes earns {purse.price(game, 'word.prize')}."
    return Message(
        "\n".join(
            [*(f"Hint {line}" for line in lines), how]
            if lines
            else ["You have none. Landing on silver gives one.", how]
        ),
        "Your hints",
    )


@offers(hinting)
def offer_my_hints(game: Game, player: Player, _square: Square) -> Iterable[Button]:
    return [my_hints.button("My hints")] if any(row.player_id == player.id for row in game.state.all(KnownHint)) else []


@the_word.answers(Secrets)
def the_secret(game: Game, _query: Secrets) -> Iterable[Secret]:
    if secret := _current(game):
        yield Secret("secret word", "\n".join([f"The word is {echo(secret.word)}.", *map(escape, secret.hints)]))


@the_word.admin("world.word", "Set the secret word, which wipes everyone's hints")
def override(
    game: Game,
    caller: Caller,
    word: Annotated[str, line("The new word, which nobody else will see", 30)],
    reason: Reason,
    hints: Annotated[str, literal("Hints with ; between them, or: none. Left out, the bot makes them", 2_000)] = "",
) -> str:
    given = (
        None
        if not hints
        else []
        if fold(hints) == "none"
        else [each.strip() for each in hints.split(";") if each.strip()]
    )
    if not is_open.get(game):
        raise Refusal("The word can be set once the game has started.")
    if not word.isalpha():
        raise Refusal("The secret word is one word, of letters alone.")
    if given and len(given) > _MOST_HINTS:
        raise Refusal(f"A word can have at most {_MOST_HINTS} hints.")
    if fold(word) in fold(reason):
        raise Refusal("Everyone will see the reason, so leave the word out of it.")
    with correcting(game, caller, "sets a new secret word, and all hints are wiped", reason):
        _set_the_word(game, word, given)
    return "The word is set."
