"""Records a player's vote, and lets them take it back."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import Annotated

from bot.api import (
    MENU_LIMIT,
    Arg,
    Button,
    Choice,
    Field,
    Form,
    Game,
    Message,
    NeedsChoice,
    Order,
    OutOfSteps,
    Refusal,
    Tone,
    Typed,
    echo,
    fold,
    literal,
    players,
    who,
    whole,
)
from bot.api.effects import check_bypass, deeds
from cogs.core.ballots import closing, resolution, tally, timing, vote_options
from cogs.core.ballots.franchise import cited
from cogs.core.ballots.procedure import settings_for
from cogs.core.ballots.resolution import Clause
from cogs.core.ballots.rules import (
    CARD,
    NO,
    OPEN_PROPOSAL,
    YES,
    CastVote,
    ChangeVote,
    ProposalPage,
    ShownId,
    Voted,
    ballots,
    check_still_the_same,
    open_proposals,
    voting,
)
from cogs.core.ballots.vote_options import A_CONDITION, A_PLAYER, asks_for, options
from cogs.core.ballots.vote_words import (
    CONDITION_EXAMPLE,
    LONGEST_VOTE,
    LONGEST_WORD,
    WORD,
    Chosen,
    every_word,
    read_vote,
)
from cogs.core.ballots.vote_words import offered as offered  # Mechanics import it from here.
from cogs.core.roster import rules as roster
from models import Phase, Player, Proposal, Vote

#: A post has room for 25 buttons, and needs some for other things.
MOST_BUTTONS = 15
_TONES: dict[str, Tone] = {YES: "good", NO: "bad"}


def cast(
    game: Game,
    player: Player,
    proposal: Proposal,
    word: str,
    comment: str | None = None,
    clauses: Iterable[Clause] = (),
) -> Vote:
    """Store a vote in place of the player's earlier one, without checking any rule or reporting `Voted`.

    Use this for a vote that a rule casts, such as a virtual player's. `word` is `YES`, `NO`, `ABSTAIN` or another word
    in lower case.
    """
    if earlier := game.state.find(Vote, proposal.id, player.id):
        game.state.remove(earlier)
    game.show(CARD, proposal.id)
    stored = [list(each) for each in clauses]
    return game.state.add(
        Vote(proposal_id=proposal.id, player_id=player.id, word=word, comment=comment, clauses=stored)
    )


def why_final(game: Game, player: Player, proposal: Proposal, earlier: Vote) -> str | None:
    """Return why the player can neither change this vote nor take it back, or None."""
    if not settings_for(game, proposal).flag("voting.changes"):
        return settings_for(game, proposal).cite("voting.changes", "You have already voted, and a vote is final.")
    option = options(game).get(earlier.word)
    if option and vote_options.line_of(game, option, "final", player, proposal):
        # An admin or a rule that acts for the player is given this reason too.
        if proposal.secret:
            return "You have already voted, and that vote is final."
        return cited(f"You voted {tally.as_cast(game, earlier)}, which is final.", option.rule.shown)
    return None


def _check_choice(game: Game, player: Player, proposal: Proposal, chosen: Chosen) -> str:
    """Refuse a vote that the player may not cast. Return a warning if it won't work as it seems to, or ""."""
    warning = ""
    for word in dict.fromkeys([chosen.word, *(each.word for each in chosen.clauses)]):
        if reason := vote_options.objection(game, options(game).get(word), player, proposal):
            raise Refusal(f"You can't vote {tally.shown(game, word, proposal)} on {proposal.name}. {reason}")
    for clause in chosen.clauses:
        if clause.target == player.id:
            warning = " ⚠️ It follows itself, so it gets the fallback."
        try:
            if clause.condition:
                resolution.condition_holds(game, clause, player, proposal)
        except OutOfSteps:
            raise Refusal(f"The condition {echo(clause.condition)} takes too many steps. Make it simpler.") from None
        except Refusal as failure:
            warning = warning or f" ⚠️ Its condition can't be worked out yet. {failure}"
    return warning


def record(game: Game, player: Player, proposal: Proposal, chosen: Chosen, comment: str | None = None) -> str:
    """Cast a player's own vote under all the rules, close the proposal if that settles it, and return a receipt.

    Every way of voting goes through this. `vote_words.read_vote` makes `chosen` from a word or an emoji.
    """
    earlier, yours = game.state.find(Vote, proposal.id, player.id), f"Your vote on {proposal.name} is"
    if earlier and (reason := why_final(game, player, proposal, earlier)):
        raise Refusal(reason)
    same = earlier and Chosen(earlier.word, tuple(resolution.clauses_of(earlier))) == chosen
    is_first = not (earlier or player.id in proposal.retractors)
    # On a secret ballot any second vote counts as a change, since whether it differs would give away the first.
    change = ChangeVote(player, proposal) if not is_first and (proposal.secret or not same) else None
    if change:
        game.hooks.insist(change)
    if earlier and same and comment in {None, earlier.comment}:
        # Repeating a vote is a sign of life only from someone who could cast it now.
        with suppress(Refusal):
            game.hooks.insist(CastVote(player, proposal, chosen.word))
            roster.mark_active(game, player)
        if change:
            game.hooks.report(change)
        return f"{yours} already **{tally.as_cast(game, earlier)}**."
    game.hooks.insist(CastVote(player, proposal, chosen.word, is_change=not is_first))
    warning = _check_choice(game, player, proposal, chosen)
    vote = cast(game, player, proposal, chosen.word, comment, chosen.clauses)
    receipt = f"{yours} {'now ' if earlier else ''}**{tally.as_cast(game, vote)}**.{warning}"
    roster.mark_active(game, player)
    if vote_options.kill_if_it_does(game, chosen.word, player, proposal):
        receipt += " That kills it, whatever you or the others vote from now on."
    elif chosen.clauses and not proposal.secret:
        words = [each.word for each in tally.count_votes(game, proposal).votes if each.player is player]
        if words and tally.only_abstains(game, chosen.word):
            receipt += " It counts neither for nor against."
        else:
            receipt += (
                f" As things stand, it counts as {tally.shown(game, words[0], proposal) if words else 'no vote'}."
            )
    if not proposal.secret:
        game.note(f"{who(player)} votes {tally.as_cast(game, vote)} on {proposal.name}.")
    if heard := Voted(player, proposal) if is_first else change:
        game.hooks.report(heard)
        game.hooks.settle()
    _close_if_ready(game, proposal)
    return receipt + (" It stays secret until voting ends." if proposal.secret and proposal.is_live else "")


def _close_if_ready(game: Game, proposal: Proposal) -> None:
    if game.phase is not Phase.RUNNING or not proposal.is_live:
        return
    if timing.is_ready(game, proposal):
        closing.close_alone(game, proposal)
    else:
        timing.keep_watch(game, proposal)


@ballots.action("vote", "Vote on a proposal", weight=12, says="votes [{word}] [on {proposal}]", reports_itself=True)
def vote(
    game: Game,
    player: Player,
    proposal: Annotated[Proposal, OPEN_PROPOSAL],
    word: Annotated[str, WORD],
    comment: Annotated[str | None, literal("A remark, which is shown with your vote", 200)] = None,
    revision: Annotated[int | None, whole("The revision that the voter was shown", hidden=True)] = None,
    made_for: ShownId = None,
    detail: Annotated[str, Arg("The player or the condition that it asks for", lambda _, it: it, hidden=True)] = "",
) -> str:
    """Read a vote from a command, a button or a form, and `record` it. `vote_buttons` makes its buttons."""
    check_still_the_same(proposal, made_for)
    if revision not in {None, proposal.revision}:
        again = game.hooks.ask(ProposalPage())[0].button("Read it again", number=proposal.number)
        raise Refusal(f"{proposal.capital_name} was revised after that button was made, so no vote was cast.", again)
    is_condition = detail and asks_for(options(game).get(fold(word))) == A_CONDITION
    chosen = read_vote(game, detail if is_condition else f"{word} {detail}".strip(), proposal)
    if chosen.lacks_its_detail:
        option = options(game)[chosen.word]
        example = f"{option.name} Ann" if asks_for(option) == A_PLAYER else CONDITION_EXAMPLE
        button = _button(game, proposal, chosen.word)
        raise NeedsChoice(f"{echo(option.name)} needs {asks_for(option)}, as in `{example}`.", button)
    return record(game, player, proposal, chosen, comment)


def _button(game: Game, proposal: Proposal, word: str | None) -> Button:
    """Return the button for this word on this revision of the proposal. For None, it asks for any other word."""
    about = {"proposal": proposal.number, "revision": proposal.revision, "made_for": proposal.id, "word": word}
    label = tally.called(game, word, proposal) if word else "Other"
    if word is None or asks_for(options(game).get(word)):
        return vote.form_button(f"{label}…", **about)
    return vote.button(label, _TONES.get(word, "plain"), **about)


def vote_buttons(game: Game, proposal: Proposal, reader: Player | None = None) -> list[Button]:
    """Return a button for each vote that the reader could cast on the proposal, or without one that anyone could."""
    voters, own = [reader] if reader else roster.humans(game), options(game)
    words: list[str | None] = [
        word
        for word in every_word(game, proposal)
        if word not in own or not all(vote_options.objection(game, own[word], each, proposal) for each in voters)
    ]
    del words[MOST_BUTTONS:]
    words += [None] if settings_for(game, proposal).flag("voting.other_words") else []
    return [_button(game, proposal, word) for word in words]


def _field_for(game: Game, player: Player, word: str) -> Field:
    """Return the field of the form that asks for what this word lacks, or for the word itself."""
    wanted = asks_for(options(game).get(word))
    if wanted == A_PLAYER:
        others = tuple(Choice(each.name, each.name) for each in players.seated(game) if each is not player)
        menu = () if others[MENU_LIMIT:] else others
        return Field("detail", "Whose vote should yours follow?", required=True, limit=40, choices=menu)
    if wanted == A_CONDITION:
        hint = f"Such as: {CONDITION_EXAMPLE}"
        return Field("detail", "Your vote and its condition", "", "paragraph", True, hint, LONGEST_VOTE)
    names = (tally.called(game, each) for each in every_word(game, None))
    hint = "Any word" if game.settings.flag("voting.other_words") else ", ".join(names)
    return Field(
        "word", "Your vote", word, required=True, hint=hint, limit=LONGEST_VOTE if options(game) else LONGEST_WORD
    )


@vote.form(unless=("word",))
def vote_form(game: Game, player: Player, typed: Typed) -> Form:
    proposal = OPEN_PROPOSAL.read(game, typed["proposal"])
    fields = [_field_for(game, player, str(typed.get("word", "")))]
    # A comment may be too long to carry in the form's id, so it gets a field.
    fields += [Field("comment", "Your comment", str(typed["comment"]), limit=200)] if "comment" in typed else []
    carried = {name: str(each) for name, each in typed.items() if name not in {field.name for field in fields}}
    return Form(f"Vote on {proposal.name}", tuple(fields), vote.name, carried)


def _retract(game: Game, proposal: Proposal, earlier: Vote) -> None:
    """Delete a vote, and remember its voter so that voting again is not reported as their first vote."""
    proposal.retractors = sorted({*proposal.retractors, earlier.player_id})
    game.state.remove(earlier)


@ballots.action("unvote", "Take back your vote on a proposal", weight=0.3, says="retracts a vote [on {proposal}]")
def unvote(
    game: Game, player: Player, proposal: Annotated[Proposal, OPEN_PROPOSAL], made_for: ShownId = None
) -> Message:
    """Remove the player's vote, so that they are silent again. A proposal that the vote killed stays killed."""
    check_still_the_same(proposal, made_for)
    earlier = game.state.find(Vote, proposal.id, player.id)
    if earlier is None:
        raise Refusal(f"You have no vote on {proposal.name} to take back.")
    if reason := why_final(game, player, proposal, earlier):
        raise Refusal(reason)
    game.hooks.insist(change := ChangeVote(player, proposal, takes_back=True))
    _retract(game, proposal, earlier)
    game.show(CARD, proposal.id)
    roster.mark_active(game, player)
    if not proposal.secret:
        game.note(f"{who(player)} takes back their vote on {proposal.name}.")
    game.hooks.report(change)
    game.hooks.settle()
    _close_if_ready(game, proposal)
    buttons = vote_buttons(game, proposal, player) if proposal.is_live else []
    return Message(f"Your vote on {proposal.name} is taken back.", buttons=tuple(buttons))


@ballots.on(roster.Leaving, Order.FIRST)
def void_a_leavers_votes(game: Game, leaving: roster.Leaving) -> None:
    """Delete a leaver's votes, except final ones. `votes_on` leaves those out for as long as the player is away."""
    player = leaving.player
    for proposal in open_proposals(game):
        earlier = game.state.find(Vote, proposal.id, player.id)
        if earlier and not why_final(game, player, proposal, earlier):
            _retract(game, proposal, earlier)


@ballots.on(roster.Joined)
def count_a_returners_final_votes(game: Game, joined: roster.Joined) -> None:
    for proposal in open_proposals(game):
        if game.state.find(Vote, proposal.id, joined.player.id):
            game.show(CARD, proposal.id)


@ballots.on(deeds.Ordered, Order.FIRST)
def voting_for_a_player_bypasses_the_rule(game: Game, order: deeds.Ordered) -> None:
    if fold(order.name).removeprefix("built-in ") in {vote.name, unvote.name}:
        check_bypass(game, game.law.rule_for(voting))


@vote.sample
def _random_vote(game: Game, _player: Player, random: Random) -> dict[str, str] | None:
    proposals = open_proposals(game)
    word = random.choices([YES, NO, offered(game)[-1], "banana"], [12, 5, 3, 1])[0]
    if (own := options(game)) and random.random() < 0.25:
        word, other = random.choice(list(own)), random.choice(players.seated(game)).name
        condition = f'yes if "{other}" is in proposal\'s yes voters, otherwise no'
        word = {A_PLAYER: f"{word} {other}", A_CONDITION: condition}.get(asks_for(own[word]) or "", word)
    return {"proposal": str(random.choice(proposals).number), "word": word} if proposals else None
