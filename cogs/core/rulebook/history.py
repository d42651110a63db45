"""Works out what each version of a rule changed, for its page in Discord and on the site."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import func

from bot.api import Game, echo, escape, stamp
from cogs.core.rulebook import difference
from cogs.core.rulebook.editions import Edition, text_of
from models import Rule, RuleVersion

#: A rule's page compares this many versions, and has a button for those before them.
VERSIONS_SHOWN = 10


class Step(NamedTuple):
    """A step is one version of a rule, with how it differs from the version before."""

    number: int
    event: str
    version: RuleVersion
    #: The version before it. The first version stands in for its own.
    previous: RuleVersion
    #: What changed apart from the text and the effects, as lines of Markdown.
    notes: list[str]
    #: Whether its text differs from that of the version before.
    has_new_text: bool


class Stretch(NamedTuple):
    """A stretch is the part of a rule's history that one screen shows."""

    steps: list[Step]
    #: How many newer versions there are, and how many in all.
    skipped: int
    total: int


def stretch(edition: Edition, rule: Rule, skipped: int) -> Stretch:
    """Return the newest steps of a rule's history after skipping some, or its newest of all if there are too few."""
    state = edition.game.state
    mine = state.select(RuleVersion).where(
        RuleVersion.rule_id == rule.id, RuleVersion.id <= edition.versions[rule.id].id
    )
    total = state.session.scalar(mine.with_only_columns(func.count())) or 0
    skipped = skipped if 0 <= skipped < total else 0
    # One more is read, to compare the oldest with.
    versions = state.query(mine.order_by(RuleVersion.id.desc()).offset(skipped).limit(VERSIONS_SHOWN + 1))
    earlier = total - skipped - len(versions)
    found = steps(edition, versions[::-1])[:VERSIONS_SHOWN]
    return Stretch([each._replace(number=each.number + earlier) for each in found], skipped, total)


def steps(edition: Edition, versions: Sequence[RuleVersion]) -> list[Step]:
    """Return a rule's history, newest first. Pass its versions oldest first."""
    texts, found = [text_of(each) for each in versions], []
    for index, version in enumerate(versions):
        if index:
            previous, event, is_new = versions[index - 1], version.event, texts[index] != texts[index - 1]
            # An imported record keeps places and fields in its own way, and may not keep them at all.
            is_lacking = previous.imported and not (
                previous.text_known and bool(previous.fields) == bool(version.fields)
            )
            is_comparable = previous.imported == version.imported and not is_lacking
            notes = list(_changes(edition, previous, version)) if is_comparable else []
            is_new = is_new and previous.text_known and version.text_known
            event = "moved into the bot" if previous.imported and not version.imported and event == "enacted" else event
        else:
            previous, notes, is_new = version, [], False
            event = "enacted" if version.event == "enacted" else f"enacted and {version.event}"
            event = version.event if version.imported else event
        found.append(Step(index + 1, event, version, previous, notes, is_new))
    return found[::-1]


def _changes(edition: Edition, was: RuleVersion, now: RuleVersion) -> Iterator[str]:
    def place(parent_id: int | None) -> str:
        if parent_id is None or parent_id not in edition.versions:
            return "the top level"
        return f"under {echo(edition.name(edition.entry(parent_id)))}"

    if was.parent_id != now.parent_id:
        yield f"Moved from {place(was.parent_id)} to {place(now.parent_id)}."
    elif now.position is not None and was.order != now.order:
        within = "in the book" if now.parent_id is None else place(now.parent_id)
        yield f"Moved {'up' if now.order < was.order else 'down'} {within}."
    if was.outline != now.outline:
        yield "The book became an outline." if now.outline else "The book's numbers became fixed."
    values = [("number", was.shown, now.shown), ("title", was.title, now.title)]
    values.append(("tag", was.tag and f"%{was.tag}", now.tag and f"%{now.tag}"))
    values += [(name, was.fields.get(name, ""), now.fields.get(name, "")) for name in {**was.fields, **now.fields}]
    yield from difference.changed_values(values)


def renumbered_since(edition: Edition, latest: RuleVersion) -> str:
    """Return a sentence if an outline has renumbered a rule since its latest version, since that adds no version."""
    number = edition.entry(latest.rule_id).number
    if number == latest.shown:
        return ""
    return f"Since its last version, changes to other rules have renumbered it from {latest.shown} to {number}."


def taken_over_by(game: Game, latest: RuleVersion) -> Rule | None:
    """Return the players' rule that took over a built-in one, given the built-in rule's latest version."""
    if not latest.event.startswith("taken over"):
        return None
    same_act = RuleVersion.event == f"took over rule {latest.shown}", RuleVersion.at == latest.at
    found = game.state.query(game.state.select(RuleVersion).where(*same_act).order_by(RuleVersion.id))
    return game.state.need(Rule, found[0].rule_id) if found else None


def authority(version: RuleVersion) -> str:
    """Return Markdown that says when this version of a rule was made, and by which proposal, admin or rule."""
    when = stamp(version.at, "D") + (f", turn {version.turn}" if version.turn else "")
    if version.imported:
        causes = [f"by proposal {version.proposal}"] if version.proposal is not None else []
        causes += [f"recorded by **{escape(version.mover)}**"] if version.mover else []
        return ", ".join([f"{when} (imported)", *causes]) + (f": {echo(version.reason, 300)}" if version.reason else "")
    if version.proposal is not None:
        return f"{when}, by {version.proposal_name}, moved by **{escape(version.mover)}**: {version.tally}"
    if version.mover:
        return f"{when}, by admin **{escape(version.mover)}**: {echo(version.reason, 300)}"
    return f"{when}, by {version.reason}" if version.reason else f"{when}, at the founding"
