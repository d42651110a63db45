"""Lets an admin change the rulebook without a ballot, during setup or as a correction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Annotated

from bot.api import (
    ANY_PHASE,
    FORM_LIMIT,
    MAX_TEXT,
    MAX_TITLE,
    Arg,
    Caller,
    Field,
    Form,
    Game,
    Message,
    Refusal,
    Typed,
    Upload,
    attachment,
    code,
    echo,
    lawmaking,
    line,
    literal,
    prose,
    quote_formatted,
    read_figure,
    set_off,
    shorten,
    whole,
    width,
)
from bot.api.effects import as_list, scripts
from cogs.core.admin.enacting import enact_proposal
from cogs.core.admin.rules import LONGEST_REASON, REASON_FIELD, Effects, Reason, admin, correcting, reason_form
from cogs.core.ballots.dead_letters import checking_formulas
from cogs.core.ballots.posts import proposals
from cogs.core.ballots.rules import ANY_PROPOSAL, CARD
from cogs.core.holdings.defining import NEW_NAME, define_quantity
from cogs.core.rulebook import agreement, amending, difference, disputes, pages
from cogs.core.rulebook.rules import RULE, SETTING, change, label
from cogs.core.status.rules import start
from cogs.core.todo.rules import AdminTodo
from models import Phase, Proposal, Rule, RuleVersion

SETUP = frozenset({Phase.SETUP})
SETTING_UP = "Setting up"
Text = Annotated[str, prose("The rule's text; leave this out to get a form", MAX_TEXT)]
Title = Annotated[str, literal("Its title", MAX_TITLE)]
File = Annotated[Upload | None, attachment("Its text, as a text file")]
Number = Annotated[int | None, whole("Its number (the next unused one if left out)")]
_NUMBER = Arg("A number", lambda _, typed: read_figure(typed))


def _add_rule(game: Game, title: str, text: str, file: Upload | None, number: int | None) -> None:
    text = file.text() if file else text
    if not text:
        raise Refusal("A rule needs some text.")
    rule = lawmaking.enact(game, title, text, number=number, markdown=True)
    game.say(f"📜 Enacted: {label(rule)}.\n{quote_formatted(text)}")


def _new_rule_form(action: str, typed: Typed, *more: Field) -> Form:
    title = Field("title", "Title", str(typed.get("title", ""))[:MAX_TITLE], limit=MAX_TITLE)
    number = {"number": str(typed["number"])} if "number" in typed else {}
    return Form("Add a rule", (title, Field("text", "Text", kind="paragraph", required=True), *more), action, number)


def _reason_field(typed: Typed) -> Field:
    reason = str(typed.get("reason", ""))[:LONGEST_REASON]
    return Field(REASON_FIELD.name, REASON_FIELD.label, reason, required=True, limit=LONGEST_REASON)


@admin.admin("admin.enact", "Add a rule without a ballot")
def enact(
    game: Game,
    caller: Caller,
    reason: Reason,
    title: Title = "",
    text: Text = "",
    file: File = None,
    number: Number = None,
) -> None:
    with correcting(game, caller, "adds a rule", reason):
        _add_rule(game, title, text, file, number)


@enact.form(unless=("text", "file"))
def enact_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    _check_number(game, typed)
    return _new_rule_form(enact.name, typed, _reason_field(typed))


def _check_number(game: Game, typed: Typed) -> None:
    """Refuse a rule number that is taken before the form opens, so that the admin types nothing in vain."""
    if "number" in typed:
        lawmaking.check_number_free(game, int(str(typed["number"])))


@admin.admin("setup.rule", "Add a rule before the game starts", SETUP)
def setup_rule(
    game: Game, caller: Caller, title: Title = "", text: Text = "", file: File = None, number: Number = None
) -> None:
    with correcting(game, caller, "adds a rule", SETTING_UP):
        _add_rule(game, title, text, file, number)


@setup_rule.form(unless=("text", "file"))
def setup_rule_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    _check_number(game, typed)
    return _new_rule_form(setup_rule.name, typed)


@admin.admin("setup.quantity", "Give every player a quantity, such as gold, before the game starts", SETUP)
def setup_quantity(
    game: Game,
    caller: Caller,
    name: Annotated[str, NEW_NAME.but("Such as: coins")],
    start: Annotated[Fraction, _NUMBER.but("How much each player starts with (0 if left out)")] = Fraction(0),
    minimum: Annotated[Fraction | None, _NUMBER.but("The least that anyone can have (no limit if left out)")] = None,
) -> None:
    with correcting(game, caller, "adds a quantity", SETTING_UP):
        define_quantity(game, name, start, minimum)


@admin.admin("setup.setting", "Change a setting before the game starts", SETUP)
def setup_setting(
    game: Game, caller: Caller, setting: Annotated[str, SETTING], value: Annotated[str, line("Its new value")]
) -> None:
    with correcting(game, caller, "changes a setting", SETTING_UP):
        change(game, setting, value)


@admin.admin("admin.edit", "Edit a rule without a ballot")
def edit(
    game: Game,
    caller: Caller,
    rule: Annotated[Rule, RULE],
    reason: Reason,
    text: Text = "",
    file: File = None,
    find: Annotated[str, prose("To change part of it: the words to find", MAX_TEXT)] = "",
    replace: Annotated[str, prose("What replaces the words found", MAX_TEXT)] = "",
    effects: Effects = "",
    base: Annotated[int, whole("The version that the form showed", hidden=True)] = 0,
) -> Message | None:
    seen, before = game.state.get(RuleVersion, base) or game.law.version(rule), game.law.text(rule)
    with _returning_what_was_typed(text, replace, effects):
        text = file.text() if file else text or before
        text = amending.find_and_replace(text, find, replace) if find else text
        if not text or (text == before and not effects):
            raise Refusal(f"That leaves rule {rule.shown} {'as it is' if text else 'empty; repeal it instead'}.")
        # An admin may edit even an immutable rule.
        immutable, rule.immutable = rule.immutable, False
        with correcting(game, caller, f"edits {label(rule)}", reason):
            game.say(set_off(difference.marked(before, text, context=120, markdown=True)))
            if clash := amending.apply(game, rule, amending.Amendment(seen, text, effects=effects)):
                game.say(f"This edit {clash}")
    rule.immutable = rule.immutable or immutable
    return _out_of_step_notice(game, rule)


@edit.form(unless=("text", "file", "find", "effects"))
def edit_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    rule = RULE.read(game, typed["rule"])
    if rule.repealed:
        lawmaking.check_changeable(rule)
    text = game.law.text(rule)
    fields = [Field("text", "The rule as it should read", text, "paragraph", required=True)]
    if width(text) > FORM_LIMIT:
        fields = [
            Field("find", "Find these words", kind="paragraph"),
            Field("replace", "Replace them with", kind="paragraph"),
        ]
    fields += [_effects_field(game, rule), _reason_field(typed)]
    return Form(
        f"Edit rule {rule.shown}",
        tuple(fields),
        edit.name,
        {"rule": str(game.law.handle(rule)), "base": str(rule.version_id)},
    )


def _effects_field(game: Game, rule: Rule) -> Field:
    return Field(
        "effects", "Effects", game.law.version(rule).effects, "paragraph", hint="/help topic:effects has recipes."
    )


@admin.admin("admin.attach", "Give a rule standing effects, or mend those that it has")
def attach(game: Game, caller: Caller, rule: Annotated[Rule, RULE], reason: Reason, effects: Effects) -> None:
    if rule.repealed:
        lawmaking.check_changeable(rule)
    with _returning_what_was_typed(effects), correcting(game, caller, f"attaches effects to {label(rule)}", reason):
        assert game.citation is not None
        game.citation.rule, said = rule, len(game.lines)
        with checking_formulas(game):
            words = scripts.apply(game, effects).words
        game.lines.insert(said, Message(as_list(words)))
        rule.out_of_step, rule.agreed = False, None


@attach.form(unless=("effects",))
def attach_form(game: Game, _caller: Caller, typed: Typed) -> Form:
    rule = RULE.read(game, typed["rule"])
    fields = _effects_field(game, rule), _reason_field(typed)
    return Form(f"Effects of rule {rule.shown}", fields, attach.name, {"rule": str(game.law.handle(rule))})


@contextmanager
def _returning_what_was_typed(*typed: str) -> Iterator[None]:
    """Add any long text that was typed to a refusal, so that it can be copied: a refused form closes and loses it."""
    try:
        yield
    except Refusal as refusal:
        long = [code(each) for each in typed if len(each) > 80]
        raise Refusal("\n".join([str(refusal), *(["You wrote:", *long] if long else [])])) from None


@admin.admin("admin.confirm", "Take a rule or a proposal off the admins' to-do list", ANY_PHASE)
def confirm(
    game: Game,
    caller: Caller,
    reason: Reason,
    rule: Annotated[Rule | None, RULE.but("An out-of-step rule that is in fact fine")] = None,
    proposal: Annotated[Proposal | None, ANY_PROPOSAL.but("A passed proposal that you have dealt with")] = None,
) -> None:
    if rule and agreement.disagreement(game, rule):
        with correcting(game, caller, f"confirms that the bot follows rule {rule.shown}", reason):
            agreement.confirm(game, rule)
    elif proposal and proposal.trouble:
        with correcting(game, caller, f"has dealt with {proposal.name}", reason):
            proposal.trouble = None
            game.show(CARD, proposal.id)
    else:
        raise Refusal("Name a `rule` that is out of step or a `proposal` that needs an admin. `/todo` lists them.")


@confirm.form(unless=("reason",))
def confirm_form(_game: Game, _caller: Caller, typed: Typed) -> Form:
    return reason_form("Confirm", confirm, {name: str(value) for name, value in typed.items()})


def _out_of_step_notice(game: Game, rule: Rule) -> Message | None:
    if (why := agreement.disagreement(game, rule)) is None:
        return None
    return Message(
        f"⚠️ Out of step: {label(rule)}. {why[0].upper()}{why[1:]} Mend it, or confirm that it is fine.",
        buttons=(
            pages.rule.button("Read it", number=game.law.handle(rule)),
            edit.form_button("Mend", rule=game.law.handle(rule)),
            confirm.form_button("It is fine", rule=game.law.handle(rule)),
        ),
    )


@admin.answers(AdminTodo)
def admin_tasks(game: Game, _query: AdminTodo) -> Iterable[Message]:
    """List what waits on an admin: the start, disputes, faulty rules, and proposals that could not be applied."""
    if game.phase is Phase.SETUP:
        text = "The game has not started. `/setup` adds rules and quantities and changes settings until it does."
        yield Message(text, buttons=(start.button("Start the game", "good"),))
    for each in disputes.unsettled(game):
        rule_on_it = disputes.ruling.form_button("Rule on it", dispute=each.number)
        yield Message(f"Dispute {each.number} awaits a ruling: {echo(each.question, 300)}", buttons=(rule_on_it,))
    for rule in game.law.book():
        if rule.suspended:
            mend = attach.form_button("Mend its effects", rule=game.law.handle(rule))
            text = (
                f"Rule {rule.shown} is suspended. {rule.suspended} `resume rule {rule.shown}` runs it again as it is."
            )
            yield Message(text, buttons=(pages.rule.button("Read it", number=game.law.handle(rule)), mend))
    yield from filter(None, (_out_of_step_notice(game, rule) for rule in game.law.book()))
    for proposal in game.state.query(game.state.select(Proposal).where(Proposal.trouble.is_not(None))):
        buttons = (
            proposals.button("Read it", number=proposal.number),
            enact_proposal.form_button("Enact", proposal=proposal.number),
            confirm.form_button("Dealt with", proposal=proposal.number),
        )
        yield Message(shorten(proposal.trouble or "", 1_000), buttons=buttons)
