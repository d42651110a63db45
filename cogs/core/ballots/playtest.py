"""Tells the simulator's players what to propose, and checks what must stay true of ballots whatever they do."""

from collections.abc import Iterable
from random import Random

from bot.api import Game, players
from cogs.core.ballots import drafts, kinds, proposal_fields, schedule
from cogs.core.ballots.authoring import confirm, propose, revise
from cogs.core.ballots.rules import ballots, open_proposals
from cogs.core.holdings import things
from models import Ballot, Player, Rule, Vote

_WORDS = ("cats", "tea", "Tuesdays", "haiku", "whispering", "puns", "lanterns", "marmalade")


_STANDING = (
    "each player has {0}; when a proposal passes; for each voter in proposal's aye_voters; voter gains 1 {0}; end; end",
    "each player has {0}; every 2 to 9 days; random(players) gains 1d6 {0}; end",
    'each player has {0}, never below 0; action "Ponder {0}";'
    " limit: 1 per week; when taken; player gains 2 {0}; end; end",
    'each player has {0}; when a proposal fails; ask proposer "Sulk?", within 2 days, default "Yes";'
    ' option "Yes"; proposer loses 1 {0}; end; option "No"; end; end; end',
    "each player has {0}; when a player gains {0}, if amount > 5; player gains 6 {0}; end",
    "each player's vote weighs 1 + 1 / player's seat",
    'office "Keeper of {0}"; term: 2 weeks; election: 2 days; end',
    'team "Friends of {0}"; end; every 3 days; let one be random(players); set one\'s team to random(teams);'
    ' tell one\'s team "Welcome."; post "{{one}} is with {{one\'s team}}." in #news; end',
    'period "Time of {0}"; starts: every 9 days; lasts: 2 days; end; when Time of {0} ends;'
    ' poll active players "Who?", among players, within 1 day; when counted; announce "{{winners}}"; end; end; end',
    "each player secretly has {0}; every 5 days; set random(players)'s {0} to 1d100; end",
    'disputes are judged by lot among players; the verdicts are list("TRUE", "{0}"); rulings are due within 2 days;'
    " rulings can be appealed for 3 days; rulings are overruled if count(dispute's objectors) >= 1;"
    " appeals are judged by a vote of players",
    'vote "Endorse"; asks for: a player; end; vote "Maybe"; asks for: a condition; fallback: nothing; end;'
    " a player may close a vote if proposal's settled",
    'proposal "Plea for {0}"; numbered: Plea; period: 1 day; may change: the game; end; field "weight of {0}"; end',
    "voting closes early if proposal's ayes > count(players) / 2",
)


def _sentence(random: Random) -> str:
    return f"Players must {random.choice(('admire', 'avoid', 'discuss'))} {random.choice(_WORDS)}."


def _effects(game: Game, random: Random) -> str:
    first, second = (f'"{random.choice(players.seated(game)).name}"' for _ in range(2))
    figures = [key for key in game.settings.in_play() if game.library.settings[key].unit]
    choices = []
    if random.random() < 0.03:
        return f"change rulebook.numbering to {'fixed' if game.record.outline else 'outline'}"
    if stock := things.in_play(game):
        thing = random.choice(stock)
        amount = f'{1 if thing.item else random.choice(("2", "5", "1d6", "2.5", "20"))} "{thing.name}"'
        choices += [f"{first} gains {amount}"] * 6 + [f"{first} loses {amount}", f"{first} pays {amount} to {second}"]
    if figures:
        choices += [f"change {random.choice(figures)} to {random.randint(1, 9)}"] * 2
    if optional := [each for each in game.library.mechanics.values() if not each.template.core]:
        off = [
            each
            for each in optional
            if not each.in_force(game) and each.key in game.library.presets[game.record.preset].mechanics
        ]
        choices.append(f"switch on {off[0].key}" if off else f"switch off {random.choice(optional).key}")
    return random.choice(choices) if choices else ""


@propose.sample
def _random_proposal(game: Game, _author: Player, random: Random) -> dict[str, str]:
    typed, own_kinds = _random_content(game, random), kinds.as_options(game)
    name = random.choice(own_kinds).value if own_kinds and random.random() < 0.4 else ""
    if kinds.may_change(game, name) == kinds.NOTHING:
        typed = {"text": _sentence(random)}
    if name:
        typed["kind"] = f"{name}, {typed.get('kind', '')}"
    if fields := proposal_fields.asked(game, name):
        values = ("1", "2", "3", random.choice(players.seated(game)).name)
        typed["fields"] = f"{random.choice(fields).name}={random.choice(values)}" if random.random() < 0.3 else ""
    return typed


def _random_content(game: Game, random: Random) -> dict[str, str]:
    book = game.law.book()
    # A preset's own rules have tags, and are left alone as the built-in ones are.
    own = [rule for rule in book if rule.key is None and not rule.tag]
    kind = random.choices(["enact", "amend", "repeal", "state"], [3, 2, 3, 5])[0]
    # The built-in rules are mostly left alone, or there would soon be no game to test.
    targets = book if random.random() < 0.05 else own
    if own and random.random() < 0.2:
        return {"text": _random_instructions(game, own, random)}
    if kind == "state":
        return {"kind": kind, "text": "Because.", "effects": _effects(game, random)}
    if kind == "enact" and random.random() < 0.4:
        return {"text": _sentence(random), "effects": random.choice(_STANDING).format(random.choice(_WORDS))}
    if kind == "enact" or not targets:
        return {"title": random.choice(_WORDS).capitalize(), "text": _sentence(random)}
    rule = random.choice(targets)
    text = f"{game.law.text(rule)[:2000]} {_sentence(random)}" if kind == "amend" else "It has had its day."
    return {"kind": kind, "rule": str(game.law.handle(rule)), "text": text}


@confirm.sample
def _random_confirmation(game: Game, author: Player, _random: Random) -> dict[str, str] | None:
    waiting = [draft for draft in drafts.drafts_of(game, author) if draft.changes]
    return {"draft": str(waiting[-1].id)} if waiting else None


def _random_instructions(game: Game, own: list[Rule], random: Random) -> str:
    def instruction() -> str:
        rule, other = random.choice(own), random.choice(game.law.book())
        return random.choice(
            [
                f'Append "{_sentence(random)} See rule {other.shown}." to rule {rule.shown}.',
                f"Move rule {rule.shown} {random.choice(['under', 'before', 'after'])} rule {other.shown}.",
                f'Add a subrule of rule {rule.shown} called "{random.choice(_WORDS)}": "{_sentence(random)}"',
                f"Repeal rule {rule.shown}.",
            ]
        )

    return "\n\n".join(instruction() for _ in range(random.randint(1, 3)))


@revise.sample
def _random_revision(game: Game, author: Player, random: Random) -> dict[str, str] | None:
    mine = [proposal for proposal in open_proposals(game) if proposal.author_id == author.id]
    return {"proposal": str(mine[0].number), "text": f"{mine[0].text} {_sentence(random)}"} if mine else None


@ballots.invariant
def every_vote_will_be_counted(game: Game) -> Iterable[str]:
    for proposal in open_proposals(game):
        ballot = game.state.get(Ballot, proposal.ballot_id)
        if ballot is None or schedule.end_timer(ballot).due(game, ballot) is None:
            yield f"{proposal.name} will never close"
    live = {each.id for each in open_proposals(game)}
    if any(vote.proposal_id not in live for vote in game.state.all(Vote)):
        yield "a vote stands without its proposal"
    if game.record.started_at and schedule.is_weekly(game) and schedule.collecting(game) is None:
        yield "no weekly ballot is taking proposals"
