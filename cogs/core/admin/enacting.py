"""Lets an admin carry out what the bot could not of a passed proposal. The edits are recorded as that proposal's."""

from typing import Annotated

from bot.api import (
    MAX_EFFECTS,
    MAX_TEXT,
    Caller,
    Field,
    Form,
    Game,
    Refusal,
    Typed,
    echo,
    escape,
    one_line,
    prose,
    references,
)
from bot.api.effects import unfenced
from cogs.core.admin.rules import admin
from cogs.core.ballots import enactment, instructions
from cogs.core.ballots.content import Content, is_listed, renamed_since
from cogs.core.ballots.rules import ANY_PROPOSAL, CARD, LeftForAnAdmin, ProposalApplied, Status, author_of
from models import Proposal


def _check_it_waits(proposal: Proposal) -> None:
    if proposal.status != Status.PASSED or not proposal.trouble:
        raise Refusal(f"{proposal.capital_name} is not waiting for an admin.")


@admin.admin("enact_proposal", "Carry out what the bot could not of a proposal that passed")
def enact_proposal(
    game: Game,
    caller: Caller,
    proposal: Annotated[Proposal, ANY_PROPOSAL],
    text: Annotated[str, prose("Instructions, such as: Repeal rule 7", MAX_TEXT)] = "",
    effects: Annotated[str, prose("Effects to run after them", MAX_EFFECTS)] = "",
) -> str:
    _check_it_waits(proposal)
    found = instructions.read(game, author_of(game, proposal), text)
    problems = [f"{echo(each.passage, 200)} {each.reason}" for each in found.unplaced[:5]]
    problems += [f"{echo(each, 200)} is no instruction that I know." for each in found.other[:5]]
    if problems or not (found or effects):
        advice = "Write each like: In rule 7, replace “tea” with “coffee”. Put any remark in square brackets."
        raise Refusal("\n".join([*problems, f"Nothing was enacted. {advice}"]))
    name, citation = one_line(caller.name), enactment.citation_for(game, proposal)
    citation.tally += f"; enacted by admin {escape(name)}"
    game.say(f"🛠️ Admin **{escape(name)}** enacts {'the rest of ' if proposal.applied else ''}{proposal.name}.")
    content = Content(found.changes, "\n".join(filter(None, (*found.orders, unfenced(effects)))), listed=True)
    with game.savepoint():
        enactment.make_under(game, citation, content, {})
    if not proposal.applied:
        game.hooks.report(ProposalApplied(proposal))
    proposal.trouble, proposal.applied = None, True
    game.show(CARD, proposal.id)
    return f"Enacted. The rules' history credits these changes to {proposal.name}."


@enact_proposal.form()
def enacting_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    proposal = ANY_PROPOSAL.read(game, typed["proposal"])
    _check_it_waits(proposal)
    text, effects = "\n\n".join(passage for passage, _ in proposal.unplaced), ""
    if not proposal.applied:
        effects = proposal.effects.removeprefix(proposal.orders).strip()
    if (is_listed(proposal) and not proposal.applied) or not (is_listed(proposal) or proposal.rule_id):
        text = proposal.text
    renamed = renamed_since(game, proposal.cited)
    text, effects = references.follow(text, renamed), references.follow(effects, renamed)
    fields = (
        Field(
            "text", "Instructions", text, "paragraph", hint="Reword them until I can place them, as in: Repeal rule 7."
        ),
        Field("effects", "Effects (optional)", effects, "paragraph", hint="/help topic:effects has recipes."),
    )
    return Form(f"Enact {proposal.name}", fields, enact_proposal.name, {"proposal": str(proposal.number)})


@admin.on(LeftForAnAdmin)
def offer_to_enact(game: Game, left: LeftForAnAdmin) -> None:
    game.offer(enact_proposal.form_button("Enact", proposal=left.proposal.number))
