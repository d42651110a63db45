"""Lays out the form in which a proposal is written or revised."""

from contextlib import suppress

from bot.api import (
    FORM_LIMIT,
    MAX_TITLE,
    Choice,
    Field,
    Form,
    Game,
    Refusal,
    width,
)
from cogs.core.ballots import drafts, kinds, proposal_fields
from cogs.core.ballots.rules import (
    PROPOSE,
    ProposalKind,
    numbered,
)
from models import Draft

#: The value of the form's last field when its author has more to add.
ANOTHER = "another"
#: A form's `kept` has one of these letters for each part of the draft that the form had no room for.
KEPT = {"t": "text", "e": "effects", "f": "find", "r": "replace", "v": "fields"}
_HAS_PICTURE = "It keeps its picture unless you attach another."
_THEN = (Choice("post", "Propose it"), Choice(ANOTHER, "Add another change"))


def form_for(game: Game, draft: Draft, *, draft_id: int | None = None) -> Form:
    """Return the proposal form, filled in from the draft.

    A text that is too long for a form is never cut. It stays as it is, and the form offers find-and-replace or a file.
    """
    kind, rule = None, None
    with suppress(Refusal):
        kind, rule = drafts.read_aim(game, draft.kind, draft.rule)
    text, effects, base = draft.text, draft.effects, draft.base_version_id
    if rule and kind is ProposalKind.AMEND and not text:
        text, base = game.law.text(rule), rule.version_id
        effects = effects or (
            game.law.version(rule).effects if width(game.law.version(rule).effects) <= FORM_LIMIT else ""
        )
    verb = "new rule" if kind is ProposalKind.ENACT else kind or draft.kind
    verb = drafts.CHANGES if draft.kind == drafts.CHANGES else verb
    aim = f"{verb} {rule.shown if rule else draft.rule}".strip()

    by_finding = width(text) > FORM_LIMIT or bool(draft.find or draft.replace)
    # A form has only five fields. Once a long proposal's kind is known, the file field takes the kind field's place.
    settled = by_finding and kind is not None and bool(text)
    # In an outline, a number in that field could come to mean another rule before the form is submitted.
    settled = settled or (rule is not None and game.record.outline)
    may_change = kinds.may_change(game, draft.kind_name)
    settled = settled or (may_change != kinds.ANYTHING and kind is ProposalKind.STATE)
    own_fields = proposal_fields.form_field(game, draft.kind_name, draft.fields)
    fields = [Field("title", "Title", draft.title, limit=max(MAX_TITLE, min(width(draft.title), FORM_LIMIT)))]
    if not settled:
        named = ", ".join(filter(None, (draft.kind_name, aim)))
        others = "".join(f"{each.value}, " for each in kinds.as_options(game) if not draft.kind_name)
        hint = f"new rule, amend 7, repeal 7, transmute 7, {others}or state change"
        fields.append(Field("kind", "What it does", named, hint=hint))
    if by_finding:
        fields += [
            Field("find", "Find these words", draft.find, "paragraph", hint=f"The text has {len(text):,} characters."),
            Field("replace", "Replace them with", draft.replace, "paragraph"),
        ]
    else:
        menus = (
            ""
            if text or rule or draft.kind_name
            else "A new rule, or changes such as: Repeal rule 7. For menus instead, submit this form empty."
        )
        label = "The rule as it would read" if kind is ProposalKind.AMEND else "Why (optional)" if rule else "Text"
        fields.append(Field("text", label, text, "paragraph", hint=menus))
    hint = "What the bot does if it passes. /help topic:effects has recipes."
    if effects or may_change != kinds.NOTHING:
        fields.append(Field("effects", "Effects (optional)", effects, "paragraph", hint=hint))
    fields += [own_fields] if own_fields else []
    # A change to a rule that fits the form needs no file, so the last field offers to make a longer list instead.
    last = Field("file", "Attach a picture, or the whole text", kind="file", hint=_HAS_PICTURE if draft.picture else "")
    if (rule or draft.kind == drafts.CHANGES) and not by_finding:
        last = Field("then", "Then", choices=_THEN)
    fields = [*(each for each in fields if width(each.value) <= FORM_LIMIT), last][:5]

    shown = {field.name for field in fields}
    args = {
        "kind": None if "kind" in shown else f"{kinds.handle(draft.kind_name)},{verb}" if draft.kind_name else verb,
        "rule": game.law.handle(rule) if rule and "kind" not in shown else None,
        "kept": "".join(mark for mark, name in KEPT.items() if name not in shown and getattr(draft, name)) or None,
        "draft": draft_id,
        "revises": draft.revises,
        "base": base,
    }
    title = draft.kind_name or (aim.capitalize() if rule else "Make a proposal")
    title = f"Revise {numbered(game, draft.revises).name}" if draft.revises else title
    return Form(title, tuple(fields), PROPOSE, {name: str(each) for name, each in args.items() if each is not None})
