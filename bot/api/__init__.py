"""This package has everything that a mechanic needs. A mechanic imports from no other part of `bot`.

`bot.api.effects` adds what it takes to extend the effects language, and `bot.api.files` the readers of users' files.
These names keep working in every later release. `docs/reference/api.md` describes each.
"""

from bot.amendments import changes, reader, references
from bot.amendments.book import NUMBER, Book, Entry, number_order
from bot.amendments.changes import Change
from bot.amendments.reading import Unplaced
from bot.engine import (
    channels,
    lawmaking,
    lifecycle,
    players,
    prompts,
    restructuring,
    rewinding,
    seeds,
    stored_pictures,
    timers,
)
from bot.engine.actions import (
    ANY_PHASE,
    NOT_ENDED,
    RUNNING,
    Access,
    Act,
    Acted,
    Action,
    Arg,
    Caller,
    Option,
    Page,
    Parameter,
    Reply,
    Typed,
    attachment,
    check_phase,
    choice,
    flag,
    line,
    literal,
    prose,
    whole,
)
from bot.engine.dice import SECRET
from bot.engine.events import (
    ActionOver,
    AddMutableRule,
    CardsOutdated,
    ChangeRule,
    CitationsLeftDangling,
    Corrected,
    EndGame,
    Ending,
    Founding,
    GameEnded,
    GameStarted,
    Interrupted,
    LawChanged,
    Openings,
    OutageSummary,
    Renumbered,
    RuleChanged,
    RuleChangeMade,
    SecretsDropped,
    SettingChanged,
    StartGame,
    Windfalls,
    Winners,
)
from bot.engine.game import Game
from bot.engine.hooks import Attempt, Averted, Fact, Forbidden, Order, Query
from bot.engine.law import Settings
from bot.engine.lawmaking import Citation
from bot.engine.library import Library
from bot.engine.lifecycle import check_channel_free
from bot.engine.mechanic import Mechanic, Scope
from bot.engine.mentions import plain_words, with_names
from bot.engine.narration import STATUS_CARD, Counted, public_story
from bot.engine.numbering import OUT_OF_SEQUENCE
from bot.engine.players import ANY_PLAYER, OTHER_PLAYER
from bot.engine.rule_tree import book_of
from bot.engine.server_health import channels_of, current_issues, describe_issue
from bot.engine.templates import PresetRule, SettingTemplate, Strict
from bot.engine.timers import Tick, TimerKind, Waits, when
from bot.engine.traits import Owner, Trait
from bot.engine.vocabulary import Blueprint, Event, Formula, Value, Verb
from bot.engine.wording import PLACEHOLDER, Span, figures_for, lay_out, render
from bot.storage.state import ADDED, REMOVED
from bot.text.images import Image
from bot.text.markdown import (
    code,
    count,
    each_of,
    echo,
    escape,
    everyone,
    figure,
    listing,
    one_line,
    plural_of,
    quote,
    set_off,
    shorten,
    singulars_of,
    span,
    stamp,
    tidy,
    unescape,
    who,
)
from bot.text.markdown_writer import as_source, quote_formatted
from bot.text.mentions import MENTION
from bot.text.messages import FORM_LIMIT, MENU_LIMIT, Button, Choice, Field, Form, Menu, Message, Tone, width
from bot.text.names import fold, hint, look_up, with_plurals
from bot.text.paging import PAGE, paged, split
from bot.text.parsing import (
    WEEKDAYS,
    Threshold,
    bounded,
    months_after,
    read_duration,
    read_figure,
    read_moment,
    read_number,
    read_whole,
)
from bot.text.pictures import Picture, legible, paint
from bot.text.refusal import (
    MAX_EFFECTS,
    MAX_PLAYERS,
    MAX_TEXT,
    MAX_THINGS,
    MAX_TITLE,
    Absent,
    NeedsChoice,
    OutOfSteps,
    Refusal,
    check_length,
)
from bot.text.uploads import Upload

__all__ = [
    "ADDED", "ANY_PHASE", "ANY_PLAYER", "FORM_LIMIT", "MAX_EFFECTS", "MAX_PLAYERS", "MAX_TEXT", "MAX_THINGS",
    "MAX_TITLE", "MENTION", "MENU_LIMIT", "NOT_ENDED", "NUMBER", "OTHER_PLAYER", "OUT_OF_SEQUENCE", "PAGE",
    "PLACEHOLDER", "REMOVED",
    "RUNNING", "SECRET", "STATUS_CARD", "WEEKDAYS", "Absent", "Access", "Act", "Acted", "Action", "ActionOver",
    "AddMutableRule", "Arg", "Attempt", "Averted", "Blueprint", "Book", "Button", "Caller", "CardsOutdated", "Change",
    "ChangeRule", "Choice", "Citation", "CitationsLeftDangling", "Corrected", "Counted", "EndGame", "Ending", "Entry",
    "Event", "Fact", "Field", "Forbidden", "Form", "Formula", "Founding",
    "Game", "GameEnded", "GameStarted", "Image",
    "Interrupted", "LawChanged", "Library", "Mechanic", "Menu", "Message", "NeedsChoice", "Openings", "Option", "Order",
    "OutOfSteps", "OutageSummary", "Owner", "Page", "Parameter", "Picture", "PresetRule",
    "Query", "Refusal", "Renumbered", "Reply",
    "RuleChangeMade", "RuleChanged", "Scope", "SecretsDropped", "SettingChanged", "SettingTemplate", "Settings",
    "Span", "StartGame", "Strict", "Threshold", "Tick", "TimerKind", "Tone", "Trait", "Typed", "Unplaced", "Upload",
    "Value",
    "Verb", "Waits", "Windfalls", "Winners", "as_source", "attachment", "book_of", "bounded", "changes", "channels",
    "channels_of", "check_channel_free", "check_length", "check_phase", "choice", "code", "count", "current_issues",
    "describe_issue", "each_of", "echo", "escape", "everyone", "figure", "figures_for", "flag", "fold", "hint",
    "lawmaking", "lay_out", "legible", "lifecycle", "line", "listing", "literal", "look_up", "months_after",
    "number_order", "one_line", "paged", "paint", "plain_words", "players", "plural_of", "prompts", "prose",
    "public_story", "quote", "quote_formatted", "read_duration", "read_figure", "read_moment", "read_number",
    "read_whole", "reader", "references", "render", "restructuring", "rewinding", "seeds", "set_off", "shorten",
    "singulars_of", "span", "split", "stamp", "stored_pictures", "tidy", "timers", "unescape", "when", "who", "whole",
    "width", "with_names", "with_plurals",
]  # fmt: skip
