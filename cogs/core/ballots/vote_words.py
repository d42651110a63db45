"""Reads a vote as a player typed it, such as "aye", "endorse Ann" or "yes if Ann's points > 3, otherwise no"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from bot.api import Arg, Game, Option, Refusal, check_length, echo, fold, listing, one_line, players, with_names
from bot.api.effects import Mistake, scripts
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.resolution import Clause
from cogs.core.ballots.rules import NO, YES, NeutralWords, open_proposals, voting
from cogs.core.ballots.tally import called, shown
from cogs.core.ballots.vote_options import (
    A_CONDITION,
    A_PLAYER,
    ALIASES,
    STANDARD,
    VARIABLES,
    asks_for,
    follows,
    options,
    other_standard_names,
    words_by_name,
)
from models import Player, Proposal

LONGEST_WORD, LONGEST_VOTE, MOST_CLAUSES = 30, 400, 5
CONDITION_EXAMPLE = "yes if Ann is in proposal's yes voters, otherwise no"
#: A keyboard may add a skin tone or a variation selector to an emoji, which is still the same vote.
_EMOJI_MARKS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_THUMBS = {":+1:": "👍", ":thumbsup:": "👍", ":-1:": "👎", ":thumbsdown:": "👎"}
_OUTSIDE_QUOTES = r'(?=(?:[^"“”]*["“”][^"“”]*["“”])*[^"“”]*$)'
_OTHERWISE = re.compile(rf"[,;]? (?:otherwise|else),? {_OUTSIDE_QUOTES}", re.IGNORECASE)
_IF = re.compile(rf",? (if|unless) {_OUTSIDE_QUOTES}", re.IGNORECASE)


class Chosen(NamedTuple):
    """This is a vote as it is stored. It has clauses only if `word` is an option that a rule defines."""

    word: str
    clauses: tuple[Clause, ...] = ()

    @property
    def lacks_its_detail(self) -> bool:
        """Return whether this is an option alone, without the player or the condition that it asks for."""
        return self.clauses == (_UNFINISHED,)


_UNFINISHED = Clause("")
_PLAIN_VOTES = [(Clause(word),) for word in STANDARD]


def offered(game: Game, proposal: Proposal | None = None) -> tuple[str, ...]:
    """Return the standard and built-in words that a vote may be. The game's own options are not among them."""
    may_abstain = settings_for(game, proposal).flag("voting.abstentions")
    return (*(STANDARD if may_abstain else (YES, NO)), *game.hooks.ask(NeutralWords()))


def every_word(game: Game, proposal: Proposal | None) -> list[str]:
    """Return the words that `offered` does, followed by the game's own options."""
    return [*offered(game, proposal), *(word for word in options(game) if word not in STANDARD)]


def _plain(word: str) -> str:
    return _EMOJI_MARKS.sub("", fold(_THUMBS.get(word, word)))


def _read_one(game: Game, text: str, proposal: Proposal | None) -> Chosen | None:
    """Read a vote that has no condition. Return None if it starts with none of the game's words."""
    word = _plain(with_names(game, text))
    settings = settings_for(game, proposal)
    own_names = {_plain(settings.text(f"voting.{each}_word")): each for each in STANDARD}
    # An option comes before the game's name for a standard vote, so that its button can't come to mean another.
    if own := words_by_name(game).get(word):
        return Chosen(own, (_UNFINISHED if asks_for(options(game)[own]) else Clause(own),))
    if (standard := ALIASES.get(word) or own_names.get(word)) or word in offered(game, proposal):
        if (standard or word) not in offered(game, proposal):
            raise _no_such_vote(game, text, proposal)
        return Chosen(standard or word)
    if meant := {standard for name, standard in other_standard_names(game) if _plain(name) == word}:
        if len(meant) > 1:
            raise Refusal(f"The rules make {echo(text)} a name for both {listing(sorted(meant))}. Say which you mean.")
        return _read_one(game, meant.pop(), proposal)
    for name, own in sorted(words_by_name(game).items(), reverse=True):
        *start, rest = text.split(" ", len(name.split()))
        if asks_for(options(game)[own]) == A_PLAYER and fold(" ".join(start)).removesuffix(":") == name:
            return Chosen(own, (Clause(own, players.named(game, rest).id),))
    return None


def _no_such_vote(game: Game, typed: str, proposal: Proposal | None) -> Refusal:
    def example(word: str) -> str:
        detail = {A_PLAYER: " and a name", A_CONDITION: f", as in `{CONDITION_EXAMPLE}`"}
        return shown(game, word, proposal) + detail.get(asks_for(options(game).get(word)) or "", "")

    votes = listing(map(example, every_word(game, proposal)), "or")
    return voting.refusal(game, f"{echo(typed)} is not a vote in this game: say {votes}.")


def _read_clause(game: Game, text: str, proposal: Proposal | None) -> Clause:
    vote, *rest = _IF.split(text, maxsplit=1)
    chosen = _read_one(game, vote, proposal)
    option = options(game).get(chosen.word) if chosen and chosen.clauses else None
    if chosen is None or chosen.lacks_its_detail or not (option or chosen.word in STANDARD):
        raise Refusal(f"{echo(vote)} is not a vote that can have a condition. Write it like `{CONDITION_EXAMPLE}`.")
    if option and option.formulas.keys() & {"kills", "final"}:
        raise Refusal(f"{echo(option.name)} can't have a condition, since it takes effect as it is cast.")
    clause = chosen.clauses[0] if chosen.clauses else Clause(chosen.word)
    if not rest:
        return clause
    condition, names = rest[1] if rest[0].lower() == "if" else f"not ({rest[1]})", dict[str, int]()
    try:
        scripts.check_expression(game, condition, wanted="yes/no", variables=VARIABLES, names=names)
    except Mistake as mistake:
        problem = f"{mistake.problem} A vote that works is `{CONDITION_EXAMPLE}`."
        raise Refusal(f"I can't use the condition {echo(rest[1], 200)}. {problem}") from None
    return clause._replace(condition=condition, names=names)


def _read_alternatives(game: Game, text: str, proposal: Proposal | None, conditional: str | None) -> Chosen:
    """Read a vote that has an "if" or an "otherwise". `conditional` is the option that allows conditions, if any."""
    parts = _OTHERWISE.split(re.sub(rf"(?i)^{re.escape(conditional or '')}:? ", "", text).removesuffix("."))
    if parts[MOST_CLAUSES:]:
        raise Refusal(f"A vote can have at most {MOST_CLAUSES} alternatives.")
    clauses = tuple(_read_clause(game, each, proposal) for each in parts)
    for at, clause in enumerate(clauses[:-1]):
        has_a_fallback = follows(options(game).get(clause.word)) and clauses[at + 1 :] in _PLAIN_VOTES
        if not (clause.condition or has_a_fallback):
            raise Refusal(
                f"Nothing after {echo(parts[at])} would ever count. Only a vote with an `if` can have alternatives, "
                "but one that follows a player can end in one plain vote, such as `otherwise no`."
            )
    return Chosen(conditional if conditional and any(each.condition for each in clauses) else clauses[0].word, clauses)


def read_vote(game: Game, typed: str, proposal: Proposal | None = None) -> Chosen:
    """Read a vote as typed, or refuse if the game has no such vote. It does not check who may cast it."""
    text = check_length(one_line(typed), LONGEST_VOTE, "A vote")
    conditional = next((word for word, each in options(game).items() if asks_for(each) == A_CONDITION), None)
    named = (options(game)[own] for name, own in words_by_name(game).items() if fold(text).startswith(name))
    may_fall_back = any(map(follows, named))
    if conditional if _IF.search(text) else _OTHERWISE.search(text) and (conditional or may_fall_back):
        # A player's name may have "if" in it.
        with suppress(Refusal):
            if chosen := _read_one(game, text, proposal):
                return chosen
        return _read_alternatives(game, text, proposal, conditional)
    if chosen := _read_one(game, text, proposal):
        return chosen
    if not (fold(text) and settings_for(game, proposal).flag("voting.other_words")):
        raise _no_such_vote(game, typed, proposal)
    return Chosen(fold(check_length(with_names(game, text), LONGEST_WORD, "A vote")))


def _check_for_some_proposal(game: Game, typed: str) -> str:
    """Return the text if it is a vote in the game or on any open proposal, whose kind may allow more."""
    try:
        read_vote(game, typed)
    except Refusal:
        for proposal in open_proposals(game):
            with suppress(Refusal):
                if settings_for(game, proposal).own and read_vote(game, typed, proposal):
                    return typed
        raise
    return typed


def _suggestions(game: Game, player: Player | None) -> Iterable[Option]:
    number = str(game.filled_in.get("proposal", ""))
    proposal = next((each for each in open_proposals(game) if str(each.number) == number), None)
    words = every_word(game, proposal)
    names = [called(game, word, proposal) for word in words]
    for word, name in zip(words, list(names), strict=True):
        if asks_for(options(game).get(word)) == A_PLAYER:
            names += [f"{name} {each.name}" for each in players.seated(game) if each is not player]
    return [Option(name, name) for name in names]


#: The `Arg` for a vote. It gives the text as typed, for `read_vote` to read once the proposal is known.
WORD = Arg("Your vote", _check_for_some_proposal, _suggestions)
