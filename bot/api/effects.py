"""Exports what a mechanic needs in order to extend the effects language, or to run players' effects."""

from bot.effects import events, times, values, variables, waiting
from bot.effects.authority import check_bypass, is_a_rules_doing, is_guarded_against, proposal_behind
from bot.effects.check import deeds, functions, occasions, schedules, statements
from bot.effects.check.compiled import Expression, Frame, Occasion, Statement, as_plain_text, frame_of, sentence
from bot.effects.check.declarations import read_name
from bot.effects.check.deferred import Waiting
from bot.effects.check.definitions import Defined, Input
from bot.effects.check.matching import slot_kinds
from bot.effects.check.readings import INACTIVE_TOO_KEY
from bot.effects.check.standing_effects import SOURCES, Trigger, checker_for, deciders_of, standing_effects, strength
from bot.effects.check.step_wrappers import Failure
from bot.effects.check.symbols import already_defined
from bot.effects.kinds import PieceKind
from bot.effects.parse import patterns
from bot.effects.parse.syntax import Mistake, unfenced
from bot.effects.run import answers, interventions, isolation, runtime, scripts, watching
from bot.effects.run.admission import check_overrides
from bot.effects.run.describing import as_list, evenly_indented, has_line, immediate_part, standing_part, steps_in
from bot.effects.run.installing import HOLDER
from bot.effects.run.isolation import UNKNOWN, decide, displayed, running, speaks
from bot.effects.run_state import (
    acting_rule,
    from_first_release,
    in_standing_rule,
    may_be_negative,
    note_typed,
    ordered_by,
    past_refusing,
    report_destruction,
)
from bot.effects.texts import for_display
from bot.effects.values import LIST

__all__ = [
    "HOLDER",
    "INACTIVE_TOO_KEY",
    "LIST",
    "SOURCES",
    "UNKNOWN",
    "Defined",
    "Expression",
    "Failure",
    "Frame",
    "Input",
    "Mistake",
    "Occasion",
    "PieceKind",
    "Statement",
    "Trigger",
    "Waiting",
    "acting_rule",
    "already_defined",
    "answers",
    "as_list",
    "as_plain_text",
    "check_bypass",
    "check_overrides",
    "checker_for",
    "decide",
    "deciders_of",
    "deeds",
    "displayed",
    "evenly_indented",
    "events",
    "for_display",
    "frame_of",
    "from_first_release",
    "functions",
    "has_line",
    "immediate_part",
    "in_standing_rule",
    "interventions",
    "is_a_rules_doing",
    "is_guarded_against",
    "isolation",
    "may_be_negative",
    "note_typed",
    "occasions",
    "ordered_by",
    "past_refusing",
    "patterns",
    "proposal_behind",
    "read_name",
    "report_destruction",
    "running",
    "runtime",
    "schedules",
    "scripts",
    "sentence",
    "slot_kinds",
    "speaks",
    "standing_effects",
    "standing_part",
    "statements",
    "steps_in",
    "strength",
    "times",
    "unfenced",
    "values",
    "variables",
    "waiting",
    "watching",
]  # fmt: skip
