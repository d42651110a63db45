"""Reads and names rules and settings, and lends the effects language the statements that change them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from bot.api import (
    MAX_TITLE,
    NUMBER,
    Absent,
    AddMutableRule,
    Arg,
    Attempt,
    Button,
    CitationsLeftDangling,
    Game,
    Mechanic,
    Option,
    Query,
    Refusal,
    Renumbered,
    Value,
    check_length,
    echo,
    escape,
    figures_for,
    fold,
    lawmaking,
    line,
    listing,
    look_up,
    number_order,
    plural_of,
    quote,
    read_whole,
    render,
    restructuring,
    unescape,
    with_names,
)
from bot.api.effects import acting_rule, check_overrides, interventions, sentence, standing_effects, strength
from cogs.core.rulebook.notes import warn
from models import Rule, Thing

rulebook = Mechanic.load(__name__)
precedence = rulebook.rules["precedence"]

_MOST_NAMED = 12


@dataclass(frozen=True)
class Transmute(Attempt):
    """A `transmute rule` statement is about to run. Forbid this to make transmuting need a proposal of its own."""

    rule: Rule


@dataclass(frozen=True)
class RuleButtons(Query[Button]):
    """Yield buttons to add to this rule's page."""

    rule: Rule


def heading(rule: Rule) -> str:
    """Return the rule's number and title as plain text, such as "Rule 7: Fair Play"."""
    return f"Rule {rule.shown}" + (f": {rule.title}" if rule.title else "")


def option_label(rule: Rule) -> str:
    """Return what autocomplete shows for a rule, and so what it matches: the number, the title and the tag."""
    return heading(rule) + (f" %{rule.tag}" if rule.tag else "")


def label(rule: Rule) -> str:
    """Return the rule's number and title as Markdown for the middle of a sentence, such as "rule 7, “Fair Play”"."""
    return f"rule {rule.shown}" + (f", {echo(rule.title, MAX_TITLE)}" if rule.title else "")


def read_rule(game: Game, typed: str) -> Rule:
    """Return the rule that a player named by its number, its title or its %tag, or refuse if there is none."""
    return game.law.find(typed.strip())


def read_setting(game: Game, typed: str) -> str:
    """Return the key of the setting that a player named, or refuse if it is not in play."""
    for key, scope in game.library.setting_scopes.items():
        if fold(key) == fold(typed):
            scope.require(game)
    return look_up(typed, ((key, key) for key in game.settings.in_play()), "setting")


def _read_mechanic(game: Game, typed: str) -> Mechanic:
    """Find a mechanic by its name, or by the stored key that older effects use."""
    known = ((name, each) for each in game.library.mechanics.values() for name in (each.name, each.key))
    return look_up(typed, known, "mechanic")


def _read_number(_game: Game, typed: str) -> int | str:
    return typed.lower() if re.fullmatch(NUMBER, typed.lower()) else read_whole(typed)


def _setting_options(game: Game, _player: object) -> Iterable[Option]:
    for key in game.settings.in_play():
        yield Option(key, f"{key} = {game.settings.text(key)}: {game.library.settings[key].about}")


RULE = Arg(
    "A rule's number",
    read_rule,
    lambda game, _: [Option(str(game.law.handle(rule)), option_label(rule)) for rule in game.law.book()],
    option_type="integer",
)
SETTING = Arg("A setting", read_setting, _setting_options)
MECHANIC = Arg("A mechanic", _read_mechanic)
#: Annotates a parameter that takes a rule by its number.
Numbered = Annotated[Rule, RULE]
#: Annotates a slot that takes `rule 12`, even if that is repealed, or any other name for a rule, such as `this rule`.
AnyRule = Annotated[Rule, RULE.but("A rule", noun="rule")]


def _check_value(game: Game, setting: str, value: str) -> None:
    game.library.settings[setting].spell(value)


def _change_in_words(game: Game, setting: str, value: str) -> str:
    template = game.library.settings[setting]
    new, old = template.spell(value), game.settings.stored(setting)
    # The same proposal's amendment may have just changed the figure.
    instead = "" if new == old else f", instead of {escape(old)}"
    return f"{escape(template.about)} (`{setting}`): **{escape(new)}**{instead}."


@rulebook.verb(
    "change {setting} to {value}",
    "change voting.period to 48 hours",
    check=_check_value,
    words=_change_in_words,
    cost=500,
)
def change(game: Game, setting: Annotated[str, SETTING], value: Annotated[str, line("Its new value")]) -> None:
    """Change a setting to a value as typed, announce the change, and update the wording of the rules that show it."""
    before = game.settings.stored(setting)
    reworded = lawmaking.change_setting(game, setting, with_names(game, value))
    after = game.settings.stored(setting)
    if after == before:
        game.say(f"`{setting}` is already {escape(after)}.")
        return
    numbers = listing(rule.shown for rule in reworded)
    follows = f" The wording of {'rules' if reworded[1:] else 'rule'} {numbers} follows." if reworded else ""
    game.say(f"`{setting}` changes from {escape(before)} to {escape(after)}.{follows}")


@rulebook.verb("switch|turn on {mechanic}", "switch on darts", declares=True, cost=700)
def switch_on(game: Game, mechanic: Annotated[Mechanic, MECHANIC]) -> None:
    game.say(f"The {mechanic.key} mechanic is switched on.")
    lawmaking.switch_on(game, mechanic)


@rulebook.verb("switch|turn off {mechanic}", "switch off darts", cost=200)
def switch_off(game: Game, mechanic: Annotated[Mechanic, MECHANIC]) -> None:
    game.say(f"The {mechanic.key} mechanic is switched off. Its state is kept in case it returns.")
    lawmaking.switch_off(game, mechanic)


@rulebook.verb("repeal rule {rule}", "repeal rule 7", cost=200, words=lambda _, rule: f"Repeal {label(rule)}.")
def repeal(game: Game, rule: Numbered) -> None:
    game.say(f"📜 Repealed: {label(rule)}.")
    repeal_with_warnings(game, rule)


def repeal_with_warnings(game: Game, rule: Rule) -> None:
    """Repeal a rule, and warn of the subrules that go with it and of any default that now applies in its place."""
    subrules = game.law.under(rule)
    if subrules:
        warn(game, f"Repealing rule {rule.shown} also repeals its {several(subrules, 'subrule')}.")
    for each in (rule, *subrules):
        # A rule that repeals itself is only doing what was voted for.
        if each is not acting_rule(game) and (going := _defined_by(game, each)):
            warn(game, f"Repealing {label(each)}{',' if each.title else ''} also ends {going}.")
        scope = game.library.scopes.get(each.key or "")
        if scope and (template := scope.mechanic.template.rules[scope.name]).fallback and scope.in_force(game):
            figures = figures_for(template.text, game.library.settings, game.library.defaults.__getitem__)
            default = quote(render(template.text.strip(), figures))
            warn(game, f"Without rule {each.shown}, {template.fallback}\n{default}")
    lawmaking.repeal(game, rule)


def _defined_by(game: Game, rule: Rule) -> str:
    """Name the actions, items, quantities, values and the like that last only as long as this rule."""
    if not game.law.stands(rule):
        return ""
    owned = (
        each
        for each in game.state.all(Thing)
        if each.rule_id == rule.id or (rule.key and each.scope == rule.key and not each.rule_id)
    )
    things = [("item", each.name) if each.item else ("quantity", each.plural) for each in owned]
    formulas = (each.words[0] for each in standing_effects(game).deciders if each.rule is rule)
    by_noun: dict[str, dict[str, None]] = {}
    for noun, name in [*(standing_effects(game).names_from(rule) if rule.scripted else ()), *things]:
        by_noun.setdefault(noun, {})[echo(name)] = None
    for words in formulas:
        by_noun.setdefault("formula", {})[echo(unescape(words).rstrip("."), 200)] = None
    groups = []
    for noun, names in by_noun.items():
        first, of, rest = noun.partition(" of ")
        groups.append(
            f"the {plural_of(first) if len(names) > 1 else first}{of}{rest} {listing(names, most=_MOST_NAMED)}"
        )
    heads = [node.head for node, _ in standing_effects(game).described(rule)] if rule.scripted else []
    blocks = (head for head in heads if head.words[0] in {"when", "every", "instead", "forbid", "allow"})
    # Without its condition, a cap would read as a ban.
    clauses = ([part.text for part in head.split(",") if part.words[0] != "saying"] for head in blocks)
    if openings := dict.fromkeys(echo(", ".join(each), 200) for each in clauses):
        groups.append(f"its {'effects' if len(openings) > 1 else 'effect'} {listing(openings, most=_MOST_NAMED)}")
    return "; ".join([*groups[:-1], f"and {groups[-1]}"]) if groups[2:] else listing(groups)


def several(rules: Sequence[Rule], noun: str = "rule") -> str:
    """Return words such as "rule 3" or "rules 3, 4 and 9". A long list is cut short."""
    more = [f"{len(rules) - _MOST_NAMED} more"] if rules[_MOST_NAMED:] else []
    return f"{noun}{'s' if rules[1:] else ''} {listing([*(each.shown for each in rules[:_MOST_NAMED]), *more])}"


@rulebook.on(CitationsLeftDangling)
def warn_of_dangling_citations(game: Game, dangling: CitationsLeftDangling) -> None:
    warn(game, f"Repealing {label(dangling.rule)} leaves a dangling reference in {several(dangling.citing)}.")


@rulebook.on(Renumbered)
def announce_new_numbers(game: Game, renumbered: Renumbered) -> None:
    if game.record.outline and renumbered.rules:
        pairs = sorted(renumbered.rules, key=lambda pair: number_order(pair[0]))
        more = [f"{len(pairs) - _MOST_NAMED} more"] if pairs[_MOST_NAMED:] else []
        moves = (f"{was} is now {rule.shown}" for was, rule in pairs[:_MOST_NAMED])
        game.say(f"📜 Renumbered: {listing([*moves, *more])}.")
    if renumbered.citing:
        game.say(f"The references in {several(renumbered.citing)} follow.")


@rulebook.verb("restore rule {rule}", "restore rule 7", cost=200, words=lambda _, rule: f"Restore {label(rule)}.")
def restore(game: Game, rule: Numbered) -> None:
    game.say(f"📜 Restored: {label(rule)}.")
    lawmaking.reenact(game, rule)
    check_overrides(game, rule)


@rulebook.verb("transmute {rule}", "transmute rule 7", cost=200)
def transmute_by_effects(game: Game, rule: AnyRule) -> None:
    game.hooks.insist(Transmute(rule))
    transmute(game, rule)


def transmute(game: Game, rule: Rule) -> None:
    """Make an immutable rule mutable or a mutable rule immutable, and record and announce the change."""
    if rule.repealed:
        raise Refusal(f"Rule {rule.shown} has been repealed.")
    if rule.immutable:
        game.hooks.insist(AddMutableRule())
    with lawmaking.changing(game, "transmuted", rule):
        rule.immutable = not rule.immutable
        lawmaking.record(game, rule, "transmuted")
    game.say(f"📜 Transmuted: {label(rule)}. It is now {'immutable' if rule.immutable else 'mutable'}.")


@rulebook.verb("retitle rule {rule} to|as {title}", 'retitle rule 7 as "Fair Play"', cost=200)
def retitle(game: Game, rule: Numbered, title: Annotated[str, line("Its new title", MAX_TITLE)]) -> None:
    lawmaking.check_changeable(rule)
    old = rule.title
    with game.undoing_on_error(), lawmaking.changing(game, "retitled", rule):
        rule.title = check_length(with_names(game, title), MAX_TITLE, "A title")
        lawmaking.record(game, rule, "amended")
        lawmaking.check_allowed(game, "retitled", rule, is_made=True)
    game.say(f"📜 Retitled: {label(rule)}.")
    by_title = re.compile(rf'\brule\s*["“]{re.escape(old)}["”]', re.IGNORECASE)
    citing = [each for each in game.law.book() if each.scripted and by_title.search(game.law.version(each).effects)]
    if citing and old.casefold() != rule.title.casefold():
        game.say(f"⚠️ The effects of {several(citing)} name it by its old title, and no longer find it.")


@rulebook.verb("renumber rule {rule} to|as {number}", "renumber rule 7 as 107", cost=200)
def renumber(game: Game, rule: Numbered, number: Annotated[int | str, Arg("Its new number", _read_number)]) -> None:
    lawmaking.check_changeable(rule)
    was = rule.shown
    restructuring.renumber(game, rule, str(number), in_sequence=False)
    game.say(f"📜 Rule {was} is now rule {rule.shown}.")


@precedence.verb("{rule} no longer overrides any [other] rule", "rule 7 no longer overrides any rule", cost=500)
def end_overrides(game: Game, rule: AnyRule) -> None:
    others = [game.state.need(Rule, each) for each in rule.overrides]
    _replace_claims(game, rule, others, "no longer overrides any rule")


@precedence.verb("{rule} no longer overrides {other}", "rule 7 no longer overrides rule 3", cost=200)
def end_override(game: Game, rule: AnyRule, other: AnyRule) -> None:
    if other.id in rule.overrides:
        _replace_claims(game, rule, [other], f"no longer overrides rule {other.shown}")
    else:
        warn(game, f"Rule {rule.shown} does not override rule {other.shown}, so there is no override to end.")


@precedence.verb("{rule} no longer yields to {other}", "rule 3 no longer yields to rule 7", cost=200)
def end_giving_way(game: Game, rule: AnyRule, other: AnyRule) -> None:
    if other.id in rule.yields_to:
        _replace_claims(game, rule, [other], f"no longer yields to rule {other.shown}")
    else:
        warn(game, f"Rule {rule.shown} makes no claim to yield to rule {other.shown}, so there is none to end.")


@precedence.verb(
    "{rule} overrides every|all [other] rule|rules [but|except {spared}]",
    "rule 7 overrides every other rule but rule 3",
    cost=500,
    words=lambda _, rule, spared="": sentence(
        f"{rule} overrides every other rule now in force{f' but {spared}' if spared else ''}: it prevails in a "
        "conflict, and its own effects pass their `forbid` and `instead` blocks, except a stronger or guarded rule's. "
        "A `forbid` on changing rules yields only to a stronger rule"
    ),
)
def override_all(game: Game, rule: Rule, spared: Annotated[Rule | None, "rule"] = None) -> None:
    others = [each for each in game.law.book() if each not in (rule, spared)]
    but = f" but rule {spared.shown}" if spared else ""
    _replace_claims(game, rule, others, f"overrides every other rule now in force{but}")
    kept = [each for each in rule.overrides if spared is None or each != spared.id]
    rule.overrides = [*kept, *(each.id for each in others)]
    _explain_override(game, rule)


@precedence.verb("{rule} overrides {other}", "rule 7 overrides rule 3", cost=200)
def override(game: Game, rule: AnyRule, other: AnyRule) -> None:
    _replace_claims(game, rule, [other], f"overrides rule {other.shown}")
    rule.overrides = [*rule.overrides, other.id]
    if strength(game, other) > strength(game, rule):
        warn(game, f"Rule {other.shown} is stronger than rule {rule.shown}. While that is so, the override is void.")
    else:
        _explain_override(game, rule)


@precedence.verb("{rule} yields to {other}", "rule 3 yields to rule 7", cost=200)
def give_way(game: Game, rule: AnyRule, other: AnyRule) -> None:
    _replace_claims(game, rule, [other], f"yields to rule {other.shown}")
    rule.yields_to = [*rule.yields_to, other.id]


def _explain_override(game: Game, rule: Rule) -> None:
    if interventions.can_override(game, rule):
        game.say(
            "-# What its own effects do passes the `forbid` and `instead` blocks of a rule that it overrides, unless "
            "that rule is stronger or guarded. A `forbid` on changing rules yields only to a stronger rule. "
            "What players do is still bound, unless an `allow when` frees it."
        )


def _replace_claims(game: Game, rule: Rule, others: list[Rule], claim: str) -> None:
    """Announce a rule's claim to override or yield to others, and drop its earlier claims about them."""
    lawmaking.check_changeable(rule)
    if rule in others:
        raise Refusal("Name two different rules.")
    ids = {each.id for each in others}
    with lawmaking.changing(game, "amended", rule):
        rule.overrides = [each for each in rule.overrides if each not in ids]
        rule.yields_to = [each for each in rule.yields_to if each not in ids]
    # A citation of the Precedence rule would read as one more rule that is overridden.
    precedence.narrate(game, f"Rule {rule.shown} {claim}.")


def _in_force(game: Game, name: str) -> Rule:
    """Return the rule in force with this number, title or %tag, or raise `Absent`."""
    game.hooks.step(len(game.law.tree) // 10)
    try:
        return game.law.find_in_force(name)
    except Refusal as refusal:
        # A title that is not found has been compared with every other, for the sake of a suggestion.
        game.hooks.step(0 if name[:1].isdigit() else 3 * len(game.law.tree))
        raise Absent(str(refusal)) from None


def _ever_in_force(game: Game, name: str) -> Rule:
    """Return the rule with this number, title or %tag, even if it has been repealed, or raise `Absent`."""
    game.hooks.step(len(game.state.all(Rule)) // 10)
    try:
        return game.law.find(name)
    except Refusal as refusal:
        raise Absent(str(refusal)) from None


rulebook.lend_type("rule", Rule, lambda _, rule: f"rule {rule.shown}", named=_in_force, recalled=_ever_in_force)


@rulebook.values("rule")
def parts_of_a_rule(_game: Game) -> Iterable[Value]:
    yield Value(("number",), "number", lambda _, rule: Fraction(number_order(rule.shown)[0][0]))
    yield Value(("parent",), "rule", lambda game, rule: game.state.get(Rule, rule.parent_id or 0))
    yield Value(("immutable",), "yes/no", lambda _, rule: rule.immutable)
    yield Value(("section",), "rule", _section_of, gives_way=True)


def _section_of(game: Game, rule: Rule) -> Rule:
    """Return the top-level rule that this one is under, or the rule itself if it is under none."""
    return _section_of(game, game.state.need(Rule, rule.parent_id)) if rule.parent_id else rule


@rulebook.values("game")
def list_of_rules(_game: Game) -> Iterable[Value]:
    yield Value(("rules",), "list of rule", lambda game, _: game.law.book())
    yield Value(("new rule",), "rule", _new_rule, listed=False)
    yield Value(("repealed rules",), "list of rule", _repealed_rules, listed=False, gives_way=True)


def _repealed_rules(game: Game, _owner: None) -> list[Rule]:
    """Return the repealed rules, in order of repeal, and no more than a list can hold."""
    return sorted((rule for rule in game.state.all(Rule) if rule.repealed), key=lambda rule: rule.version_id)[-500:]


def _new_rule(game: Game, _owner: None) -> Rule:
    if not (game.citation and game.citation.enacted):
        raise Absent("`the new rule` means something only after a rule has been enacted.")
    return game.citation.enacted[-1]
