"""Lets players raise disputes, and keeps the record of rulings."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    NUMBER,
    Absent,
    Arg,
    Caller,
    Choice,
    Fact,
    Field,
    Form,
    Game,
    Message,
    Option,
    Page,
    Query,
    Refusal,
    Typed,
    echo,
    escape,
    fold,
    listing,
    literal,
    look_up,
    one_line,
    paged,
    quote,
    read_whole,
    shorten,
    stamp,
    who,
)
from bot.api.effects import LIST, decide
from cogs.core.rulebook.rules import rulebook
from models import Dispute, Judgment, Player, Rule

#: The most characters that a dispute or a ruling may have.
LONGEST = 6_000
MOST_VERDICTS, LONGEST_VERDICT = 20, 80
#: A dispute's type in the effects language. The capital keeps it apart from any kind that players call Dispute.
DISPUTE_TYPE = "Dispute"
settling = rulebook.rules["disputes"]
VERDICTS = rulebook.formula(
    "the verdicts are {value}", 'the verdicts are list("TRUE", "FALSE")', LIST + "text", dispute=DISPUTE_TYPE
).overrides(exclusive=True)


@dataclass(frozen=True)
class Tribunals(Query[bool]):
    """Yield True if your rule settles disputes, so that the admins are not asked to. Then handle `DisputeRaised`."""


@dataclass(frozen=True)
class DisputeRaised(Fact):
    """A player has raised a dispute. A rule that judges disputes starts its work on this fact."""

    dispute: Dispute


@dataclass(frozen=True)
class Ruled(Fact):
    """A dispute has a new ruling, which may still be open to appeal."""

    dispute: Dispute


@dataclass(frozen=True)
class RuledByAdmin(Fact):
    """An admin has settled a dispute. A rule that was judging the dispute should close its case."""

    dispute: Dispute


def _read_rules(game: Game, typed: str) -> list[Rule]:
    for titles in ([typed], typed.split(",")):
        with suppress(Refusal):
            return list(dict.fromkeys(game.law.find(each.strip()) for each in titles))
    numbers = re.findall(rf"%[a-z][\w-]*|{NUMBER}", typed.lower())
    if not numbers:
        raise Refusal(f"{echo(typed)} names no rule. Give their numbers or titles, like 3, 19.")
    return [game.law.find(number) for number in dict.fromkeys(numbers)]


def _numbered(game: Game, number: int) -> Dispute:
    for each in game.state.all(Dispute):
        if each.number == number:
            return each
    raise Absent(f"There is no dispute {number}. `/disputes` lists them.")


rulebook.lend_type(DISPUTE_TYPE, Dispute, lambda _, dispute: f"dispute {dispute.number}", numbered=_numbered)


def _read_dispute(game: Game, typed: str) -> Dispute:
    return _numbered(game, read_whole(typed))


def verdicts(game: Game, dispute: Dispute) -> list[str]:
    """Return the verdicts that a ruling on this dispute must choose from. It is empty if the rules name none."""
    named: list[str] = next((value for _, value, _ in decide(game, VERDICTS, dispute=dispute)), [])
    labels = (shorten(one_line(each), LONGEST_VERDICT) for each in named[:MOST_VERDICTS])
    return list({fold(each): each for each in labels if fold(each)}.values())


def read_verdict(game: Game, dispute: Dispute, typed: str) -> str:
    """Return the verdict that was typed, or "" in a game that names none. Refuse a missing or unknown one."""
    known = verdicts(game, dispute)
    if typed and not known:
        raise Refusal("The rules name no verdicts, so leave `verdict` out and say it in the ruling.")
    if known and not typed:
        raise Refusal(f"Give a `verdict` too: {listing(map(echo, known), 'or')}.")
    return look_up(typed, ((each, each) for each in known), "verdict") if known else ""


def _suggest_verdicts(game: Game, _player: Player | None) -> list[Option]:
    typed = str(game.filled_in.get("dispute"))
    meant = [each for each in game.state.all(Dispute) if str(each.number) == typed] or unsettled(game)
    return [Option(each, each) for each in verdicts(game, meant[-1])] if meant else []


def ruling_judge(game: Game, dispute: Dispute) -> Player | None:
    """Return the player who gave the dispute's ruling as its judge, or None."""
    return game.state.get(Player, dispute.judge_id or 0)


def in_full(dispute: Dispute) -> str:
    """Return the dispute's ruling as plain text, led by its verdict if it has one."""
    return ": ".join(filter(None, [dispute.verdict, dispute.ruling]))


def unsettled(game: Game) -> list[Dispute]:
    """Return the disputes that await a ruling."""
    return [each for each in game.state.all(Dispute) if each.ruling is None]


def as_options(disputes: Iterable[Dispute]) -> list[Option]:
    """Return the disputes as suggestions for an `Arg`, each with its number as the value."""
    return [Option(str(each.number), f"{each.number}: {' '.join(each.question.split())}") for each in disputes]


#: The `Arg` for a dispute, given by its number. It suggests those that are unsettled.
DISPUTE = Arg("Which dispute", _read_dispute, lambda game, _: as_options(unsettled(game)), option_type="integer")
#: Annotates an action's optional parameter that lists rules by number.
Cited = Annotated[list[Rule] | None, Arg("The rules concerned, such as: 3, 19", _read_rules)]
#: Annotates the text of a ruling.
Reasons = Annotated[str, literal("The ruling, with its reasons", LONGEST, several_lines=True)]
#: Annotates a verdict as it was typed. Check it with `read_verdict`.
Verdict = Annotated[str, Arg("The verdict, if the rules name some", lambda _, typed: typed, _suggest_verdicts)]


def _heading(game: Game, dispute: Dispute) -> str:
    cited = listing(f"rule {game.state.need(Rule, each).shown}" for each in dispute.rule_ids)
    return f"Dispute {dispute.number}" + (f", on {cited}" if cited else "")


def _describe(game: Game, dispute: Dispute) -> str:
    raiser = game.state.need(Player, dispute.raiser_id)
    asked = f"**{_heading(game, dispute)}**, raised by {who(raiser)}:\n{quote(dispute.question)}"
    for judge, text in dispute.superseded:
        asked += f"\n**{escape(judge)}**'s ruling, since set aside:\n{quote(text)}"
    if dispute.ruling is None or dispute.ruled_at is None:
        case = game.state.find(Judgment, dispute.id)
        sitting = case and game.state.get(Player, case.judge_id)
        return f"{asked}\nIt awaits a ruling{f' from {who(sitting)}' if sitting else ' by vote' if case else ''}."
    ruled = f"**{escape(dispute.ruled_by)}** ruled on {stamp(dispute.ruled_at, 'D')}"
    return f"{asked}\n{ruled}:\n{quote(in_full(dispute))}"


def rulings_on(game: Game, rule: Rule) -> Iterator[str]:
    """Return a description of each dispute that cites the rule, newest first."""
    return (_describe(game, each) for each in reversed(game.state.all(Dispute)) if rule.id in each.rule_ids)


@rulebook.action(
    "dispute",
    "Raise a dispute, to be settled by a ruling",
    phases=ANY_PHASE,
    weight=0.05,
    says=("disputes [{text}]", "raises a dispute [{text}]", "a dispute is raised"),
)
def dispute(
    game: Game,
    player: Player,
    text: Annotated[str, literal("What is in dispute", LONGEST, several_lines=True)],
    rules: Cited = None,
) -> str:
    elsewhere = game.hooks.ask(Tribunals())
    if not elsewhere:
        if not game.law.rule_for(settling):
            raise Refusal("No rule here says who settles a dispute, so put it to a vote with `/propose`.")
        settling.require(game)
    raised = Dispute(
        number=len(game.state.all(Dispute)) + 1,
        raiser_id=player.id,
        question=text,
        rule_ids=[rule.id for rule in rules or ()],
        raised_at=game.now,
    )
    game.say(f"⚖️ {_describe(game, game.state.add(raised))}")
    game.hooks.report(DisputeRaised(raised))
    if not elsewhere:
        game.alert(f"Dispute {raised.number} needs the Scribe: `/admin ruling`, or `/todo`.")
    return f"Dispute {raised.number} is on the record."


@dispute.sample
def _random_dispute(game: Game, _player: Player, random: Random) -> dict[str, str]:
    return {"text": "What does this mean?", "rules": random.choice(game.law.book()).shown}


def set_aside(dispute: Dispute) -> None:
    """Move the dispute's ruling, if it has one, to its history, so that the dispute awaits a ruling again."""
    if dispute.ruling is not None:
        dispute.superseded, dispute.ruling = [*dispute.superseded, [dispute.ruled_by, in_full(dispute)]], None
        dispute.verdict, dispute.judge_id = "", None


def record_ruling(
    game: Game, dispute: Dispute, judge: Player | str, text: str, rules: list[Rule] | None = None, verdict: str = ""
) -> None:
    """Settle the dispute and announce the ruling, setting aside any earlier one.

    `judge` is a player or else a name to show, and `rules` are added to the rules that the dispute cites.
    """
    set_aside(dispute)
    dispute.ruling, dispute.verdict, dispute.ruled_at = text, verdict, game.now
    dispute.ruled_by, dispute.judge_id = (judge, None) if isinstance(judge, str) else (judge.name, judge.id)
    dispute.rule_ids = list(dict.fromkeys([*dispute.rule_ids, *(rule.id for rule in rules or ())]))
    game.say(f"⚖️ {_describe(game, dispute)}", ping=[game.state.need(Player, dispute.raiser_id)])
    game.hooks.report(Ruled(dispute))


@rulebook.admin(
    "ruling", "Settle a dispute, for the record", ANY_PHASE, says=("rules on a dispute", "settles a dispute")
)
def ruling(
    game: Game,
    caller: Caller,
    dispute: Annotated[Dispute, DISPUTE],
    text: Reasons,
    rules: Cited = None,
    verdict: Verdict = "",
) -> None:
    """Settle a dispute as an admin. To offer this, post `ruling.form_button(label, dispute=number)`."""
    record_ruling(game, dispute, caller.name, text, rules, read_verdict(game, dispute, verdict))
    game.hooks.report(RuledByAdmin(dispute))


def ruling_fields(game: Game, dispute: Dispute, typed: Typed) -> tuple[Field, ...]:
    """Return the fields of a form that gives a ruling, filled in with what was typed."""
    choices = tuple(Choice(each, each) for each in verdicts(game, dispute))
    chosen = read_verdict(game, dispute, str(typed["verdict"])) if typed.get("verdict") else ""
    return (
        *([Field("verdict", "The verdict", chosen, required=True, choices=choices)] if choices else []),
        Field("text", "The ruling, with its reasons", kind="paragraph", required=True, hint=dispute.question),
        Field("rules", "Other rules that it cites", str(typed.get("rules", "")), hint="Such as: 3, 19"),
    )


@ruling.form(unless=("text",))
def ruling_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    dispute = _read_dispute(game, str(typed["dispute"]))
    fields = ruling_fields(game, dispute, typed)
    return Form(f"Rule on dispute {dispute.number}", fields, ruling.name, {"dispute": str(dispute.number)})


@rulebook.view("disputes", "Read the disputes and their rulings", shareable=True, reads_history=True)
def disputes(game: Game, _caller: Caller, page: Page = 1) -> Message:
    raised = game.state.all(Dispute)
    blocks = (_describe(game, each) for each in reversed(raised)) if raised else ["There have been none."]
    return paged("Disputes", blocks, page, disputes.pager(), gap="\n\n", counted=False)


def can_be_settled(game: Game) -> bool:
    """Return whether some rule in force says who settles a dispute."""
    return bool(game.hooks.ask(Tribunals()) or (game.law.rule_for(settling) and settling.in_force(game)))
