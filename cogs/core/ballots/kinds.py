"""Implements the `proposal` block, with which a game defines a kind of proposal, such as a call for judgment."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.api import (
    Arg,
    Game,
    Option,
    Refusal,
    SettingTemplate,
    Value,
    channels,
    choice,
    echo,
    flag,
    fold,
    hint,
    listing,
)
from bot.api.effects import LIST, Defined, frame_of, interventions, isolation, standing_effects
from cogs.core.ballots.rules import (
    UNCOUNTED,
    Conditions,
    Finding,
    ProposalApplied,
    ProposalKind,
    Propose,
    author_of,
    ballots,
)
from models import Player, Proposal

#: A block of this name governs the proposals that are of no other kind. Their `kind_name` is empty.
ORDINARY = "ordinary"
#: These are the values of a `may change:` line.
ANYTHING, THE_GAME, NOTHING = "anything", "the game", "nothing"
#: A draft of this kind is a list of instructions, such as "Repeal rule 7".
CHANGES = "changes"
#: `/propose kind:` takes these words for what a proposal does, so no defined kind may be called by one.
KIND_WORDS = {
    ProposalKind.ENACT: ("enact", "new rule", "new", "rule", "add", "enact a rule", CHANGES),
    ProposalKind.AMEND: ("amend", "revise", "amendment"),
    ProposalKind.REPEAL: ("repeal",),
    ProposalKind.TRANSMUTE: ("transmute",),
    ProposalKind.STATE: ("state", "state change", "change", "change the state", "game state"),
}
#: These are the settings that a kind can override, by the label of its line. What votes are called is game-wide.
_SETTINGS = {
    fold(key.removeprefix("voting.")): key
    for key in ballots.template.settings
    if key.startswith("voting.") and not key.endswith("_word")
}


def _setting_line(template: SettingTemplate) -> Arg:
    return Arg(template.about, lambda _, typed: template.spell(typed))


def _read_prefix(_game: Game, typed: str) -> str:
    prefix = typed.strip('"“”')
    if not re.fullmatch(r"[^\W\d_]{2,20}", prefix):
        raise Refusal("Give one word of 2 to 20 letters to go before its numbers, as in `numbered: CFJ`.")
    return prefix[0].upper() + prefix[1:]


def in_series(prefix: str, game: Game, _owner: None = None, most: int = 500) -> list[Proposal]:
    """Return the latest proposals that are numbered under this prefix, oldest first."""
    made = game.state.select(Proposal).where(Proposal.label.ilike(f"{prefix} %")).order_by(Proposal.id.desc())
    return game.state.query(made.limit(most))[::-1]


def _provide(_game: Game, name: str, lines: dict[str, Any]) -> Iterable[tuple[str, Value]]:
    prefix = lines.get("numbered", "")
    if taken := {fold(name), fold(prefix)} & {word for words in KIND_WORDS.values() for word in words}:
        raise Refusal(f"{echo(min(taken))} already says what a proposal does. Choose another name.")
    if "own count" in lines and not prefix:
        raise Refusal("`own count:` goes with a line such as `numbered: CFJ`.")
    if prefix:
        yield "game", Value((f"{prefix}s",), LIST + UNCOUNTED, partial(in_series, prefix), listed=False)


KIND = ballots.blueprint(
    "proposal",
    handler="when passed",
    variables={"player": "player", "proposal": "proposal"},
    fields={
        "numbered": Arg("The word before its own numbers, such as CFJ", _read_prefix),
        "own count": flag("Whether those numbers start from 1; if not, they run on with the other proposals'"),
        "channel": Arg("The only channel in which one can be made", channels.read_channel),
        "may change": choice("What it may change", ANYTHING, THE_GAME, NOTHING),
        "plain text": choice("What a text without instructions is", "new rule", "state change"),
        **{label: _setting_line(ballots.template.settings[key]) for label, key in _SETTINGS.items()},
    },
    formulas={"which rules": "yes/no"},
    formula_variables={"rule": "rule", "proposal": UNCOUNTED},
    suggestions={"limit": ("3 per day",)},
    pure=True,
    provides=_provide,
    noun="kind of proposal",
    openings={ORDINARY: "Every ordinary proposal is on these terms:"},
    overridden=["ballots.voting"],
)


def defined(game: Game) -> list[Defined]:
    """Return the kinds that the game's rules define. A suspended rule's kinds still hold, without their blocks."""
    return [each for each in standing_effects(game).defined if each.blueprint is KIND]


def called(game: Game, kind_name: str) -> Defined | None:
    """Return the definition that governs proposals with this `kind_name`, or None."""
    return next((each for each in defined(game) if fold(each.name) == fold(kind_name or ORDINARY)), None)


def line(game: Game, kind_name: str, label: str, default: Any = "") -> Any:
    """Return the value of one of a kind's lines, or the default if it has no such line."""
    kind = called(game, kind_name)
    return kind.fields.get(label, default) if kind else default


def own_settings(game: Game, kind_name: str) -> dict[str, str]:
    """Return the text of each setting that a kind overrides, by key."""
    kind = called(game, kind_name)
    return {_SETTINGS[label]: text for label, text in kind.fields.items() if label in _SETTINGS} if kind else {}


def may_change(game: Game, kind_name: str) -> str:
    return str(line(game, kind_name, "may change", ANYTHING))


def usual_aim(game: Game, kind_name: str) -> str:
    """Return what a proposal of this kind does if its author does not say, or "" for a new rule."""
    is_state = may_change(game, kind_name) != ANYTHING or line(game, kind_name, "plain text") == "state change"
    return "state change" if is_state else ""


def handle(kind_name: str) -> str:
    """Return a short stand-in for a kind's name, which fits in the id of a form."""
    return f"#{zlib.crc32(fold(kind_name).encode()):x}"


def _spelled(name: str) -> str:
    """Fold a kind's name for comparing. Nomics spell "judgment" both ways."""
    return fold(name).replace("judgement", "judgment")


def split(game: Game, typed: str) -> tuple[str | None, str]:
    """Split a text such as "CFJ, amend 7" into a `kind_name` and the rest. The name is None if it names no kind."""
    first, _, rest = typed.partition(",")
    for kind in defined(game):
        if _spelled(first) in map(_spelled, (kind.name, handle(kind.name), kind.fields.get("numbered", kind.name))):
            return "" if fold(kind.name) == ORDINARY else kind.name, rest.strip()
    return None, typed


def as_options(game: Game) -> list[Option]:
    kinds = (each for each in defined(game) if fold(each.name) != ORDINARY)
    return [Option(each.name, f"{each.name}: {each.about or f'see rule {each.rule.shown}'}") for each in kinds]


def missing(game: Game, kind_name: str) -> str | None:
    """Return a sentence for a refusal if no rule defines this kind any more, and otherwise None."""
    is_gone = kind_name and called(game, kind_name) is None
    return f"No rule now defines the kind of proposal {echo(kind_name)}." if is_gone else None


@dataclass
class Revising:
    """While a revision is being tested, effects' lists of proposals leave out the one that it revises."""

    proposal: Proposal | None = None


def check_conditions(game: Game, block: Defined, author: Player, proposal: Proposal | None) -> None:
    """Refuse unless a block's `only if` lines hold. Before there is a proposal, those that ask about it are skipped.

    A revision makes no new proposal, so it meets only those lines of its kind that ask about the proposal.
    """
    variables, revising = {"player": author, "proposal": proposal}, game.scratch(Revising)
    revised = game.state.find(Proposal, proposal.number) if proposal else None
    work_out = partial(isolation.worked_out, game, block.rule, variables=variables)
    for each in block.conditions if standing_effects(game).runs(block.rule) else ():
        if revised and block.blueprint is KIND and "proposal" not in each.written:
            continue
        revising.proposal = revised
        try:
            holds = work_out(each.test)
            reason = each.reason(work_out) if holds is False or (holds is None and proposal) else ""
        finally:
            revising.proposal = None
        if reason:
            # Another kind may be a privilege, such as a decree, which a right to propose must not hand to everyone.
            is_ordinary = block.blueprint is KIND and fold(block.name) == ORDINARY
            if is_ordinary and interventions.is_allowed_despite(game, Propose(author), block.rule):
                return
            raise Refusal(f"Rule {block.rule.shown} does not allow that proposal. {reason}")


def check_may_make(game: Game, author: Player, kind_name: str) -> None:
    """Refuse unless the kind's `limit:` and `only if` lines let this player make a new proposal of it."""
    if reason := missing(game, kind_name):
        raise Refusal(reason)
    if kind := called(game, kind_name):
        channel = kind.fields.get("channel")
        if channel and channel.is_elsewhere(game) and standing_effects(game).runs(kind.rule):
            raise Refusal(f"Rule {kind.rule.shown} allows that kind of proposal only in {channel.shown}.")
        check_conditions(game, kind, author, None)
        if kind.limit and (reason := kind.limit.objection(game, kind.key, author)):
            raise Refusal(f"Rule {kind.rule.shown} does not allow another yet. {reason}")


def count_one_made(game: Game, author: Player, kind_name: str) -> None:
    if (kind := called(game, kind_name)) and kind.limit:
        kind.limit.use(game, kind.key, author)


@ballots.values("proposal")
@ballots.values(UNCOUNTED)
def type_of_a_proposal(_game: Game) -> Iterable[Value]:
    yield Value(
        ("type",), "text", lambda _, proposal: proposal.kind_name or ORDINARY, gives_way=True, never=_never_its_type
    )


def _names(game: Game) -> list[str]:
    return [ORDINARY, *map(fold, standing_effects(game).titles.get(KIND.word, ()))]


def _never_its_type(game: Game, text: str) -> str | None:
    if game.record.started_at is None:
        # A starting book is enacted a rule at a time, so it may name a kind that a later rule defines.
        return None
    is_unknown = fold(text) not in _names(game)
    return f"There is no kind of proposal called {echo(text)}.{hint(text, _names(game))}" if is_unknown else None


def never_its_kind(game: Game, text: str) -> str | None:
    """Catch a comparison of `proposal's kind`, which says what a proposal does, with the name of a defined kind."""
    advice = 'A proposal\'s `kind` is what it does, such as "amend". For the kinds that rules define, write `type`.'
    unknown = f"A proposal's `kind` is {listing(map(echo, ProposalKind), 'or')}."
    return advice if fold(text) in _names(game) else None if fold(text) in set(ProposalKind) else unknown


@ballots.answers(Conditions)
def its_kind_must_exist(game: Game, query: Conditions) -> Iterable[Finding]:
    if reason := missing(game, query.proposal.kind_name):
        yield Finding(False, reason)


@ballots.on(ProposalApplied)
def run_its_kinds_block(game: Game, applied: ProposalApplied) -> None:
    kind = called(game, applied.proposal.kind_name)
    if kind and kind.body and standing_effects(game).runs(kind.rule):
        frame = frame_of(game, {"player": author_of(game, applied.proposal), "proposal": applied.proposal})
        isolation.guarded(game, kind.rule, partial(kind.body.run, frame))
