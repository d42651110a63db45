"""Defines the shape of a mechanic's `rules.toml` and of a preset."""

import re
from fractions import Fraction
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from bot.text import parsing
from bot.text.markdown import count, echo, figure, listing, one_line, plural_of, span
from bot.text.names import fold, look_up
from bot.text.refusal import Refusal, check_length

_KINDS = {
    "number": "a number",
    "whole": "a whole number",
    "numbers": "a list of whole numbers",
    "duration": "a time",
    "flag": "yes or no",
    "week_time": "a day of the week and a time, or several",
    "share": "a share, as 56% or 2/3",
    "threshold": "a share, “more than” a share, “unanimity” or “plurality”",
}


class Strict(BaseModel):
    """This is a frozen pydantic model that rejects unknown keys. Subclass it for the entries of a catalogue."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class RuleTemplate(Strict):
    """This is one `[rules.NAME]` table of a `rules.toml`."""

    title: str
    #: The rule's wording, with a `{setting.key}` placeholder for each figure.
    text: str
    #: Standing effects, for a rule that players should be able to rewrite.
    effects: str = ""
    immutable: bool = False
    #: The ids of the clauses that it implements. A test must be marked with each.
    clauses: list[str] = []
    #: For a rule whose settings' defaults apply once it is repealed, this ends the sentence "Without rule 3, …".
    fallback: str = ""
    #: What the bot does where the rule is silent.
    rulings: list[str] = []


class SettingTemplate(Strict):
    """This is one setting of a `rules.toml`. A game stores the text that `spell` returns, which its rule also shows."""

    #: What the setting controls, in a few words.
    about: str
    kind: Literal["number", "whole", "duration", "flag", "choice", "word", "week_time", "share", "threshold", "numbers"]
    default: str
    #: The name of the rule that it belongs to. Without one, it belongs to the mechanic.
    rule: str | None = None
    #: The unit of a number: a noun, an abbreviation in capitals, or "$".
    unit: str | None = None
    #: The lowest value allowed.
    least: str = "0"
    #: The highest value allowed, or the length of a "word". The default is 1,000,000, 365 days or 20 characters.
    most: str | None = None
    #: The values that a "choice" can have.
    choices: list[str] = []
    #: A sentence for the rule to show, by value or for any "other". It may hold placeholders, `{value}` among them.
    wording: dict[str, str] = {}

    def spell(self, typed: str) -> str:
        """Return a typed value in its stored form, or refuse a value that this setting can't have."""
        typed = re.sub(r'^["“](.*)["”]$', r"\1", one_line(typed))
        value = self.read(typed)
        match self.kind:
            case "number" | "whole":
                self._check_range(value, typed)
                return self._with_unit(value)
            case "numbers":
                for number in value:
                    self._check_range(number, typed)
                return ", ".join(map(figure, value))
            case "duration":
                self._check_range(value, typed)
                simple = re.fullmatch(r"(\d+) ?(minute|hour|day|week)s?", typed.lower())
                return count(int(simple[1]), simple[2]) if simple else span(value)
            case "flag":
                return "yes" if value else "no"
            case "share":
                return typed.replace(" ", "")
            case "threshold":
                return parsing.spell_threshold(typed)
            case _:
                return str(value)

    def read(self, text: str) -> Any:
        """Parse a value's text into the type for this kind of setting. Only `spell` checks its range."""
        if self.kind == "choice":
            return look_up(text, ((choice, choice) for choice in self.choices), "choice")
        if self.kind == "word":
            if not fold(text):
                raise Refusal("That can't be empty.")
            return check_length(text, self._longest, "That")
        if self.kind == "numbers":
            parts = re.split(r"(?:[,\s]|\band\b)+", check_length(text, 400, "That list").replace("$", "").strip(", "))
            return tuple(map(parsing.read_whole, parts))
        if self.unit == "$":
            text = re.sub(r"^\$\s*|\s*(dollars?|money)$", "", text, flags=re.IGNORECASE)
        elif self.unit:
            text = re.sub(rf"\s*({plural_of(self.unit)}|{self.unit})$", "", text, flags=re.IGNORECASE)
        return {
            "number": parsing.read_number,
            "whole": parsing.read_whole,
            "duration": parsing.read_duration,
            "flag": parsing.read_flag,
            "week_time": parsing.read_week_times,
            "share": parsing.read_share,
            "threshold": parsing.read_threshold,
        }[self.kind](text)

    def _with_unit(self, value: Fraction | int) -> str:
        if self.unit == "$":
            return f"${figure(value)}"
        if self.unit and self.unit.isupper():
            return f"{figure(value)} {self.unit}"
        return count(value, self.unit) if self.unit else figure(value)

    @property
    def _longest(self) -> int:
        return int(self.most or 20)

    def _bounds(self) -> tuple[Any, Any]:
        if self.kind == "duration":
            least = parsing.read_duration("0 hours" if self.least == "0" else self.least)
            return least, parsing.read_duration(self.most or "365 days")
        return Fraction(self.least), Fraction(self.most or 1_000_000)

    def _range(self) -> str:
        show: Any = span if self.kind == "duration" else figure
        return "from " + " to ".join(map(show, self._bounds()))

    def _check_range(self, value: Any, typed: str) -> None:
        least, most = self._bounds()
        if not least <= value <= most:
            raise Refusal(f"{echo(typed)} is out of range: it must be {self._range()}.")

    def accepts(self) -> str:
        """Return what the setting can be set to, in words."""
        match self.kind:
            case "choice":
                return listing((f"“{each}”" for each in self.choices), "or")
            case "word":
                return f"text of up to {self._longest} characters"
            case "number" | "whole" | "numbers" | "duration":
                return f"{_KINDS[self.kind]} {self._range()}"
            case _:
                return _KINDS[self.kind]

    def phrase(self, value: str) -> str:
        """Return what stands for this setting in a rule's wording when it has this value."""
        for case, sentence in self.wording.items():
            if case != "other" and self.read(case) == self.read(value):
                return sentence
        return self.wording.get("other", "{value}")


class MechanicTemplate(Strict):
    """This is the whole of a mechanic's `rules.toml`."""

    #: The name under which games store its switch, rules and timers, so it never changes. Without one, the folder's
    #: name is used. Core mechanics that were split from one mechanic share its key.
    key: str = ""
    title: str
    summary: str
    #: The mechanics that must be on for this one to be, and that come before it, by key or by name.
    needs: list[str] = []
    #: Whether it is part of every game, and so is never switched off.
    core: bool = False
    clauses: list[str] = []
    rules: dict[str, RuleTemplate] = {}
    settings: dict[str, SettingTemplate] = {}
    #: Entries by catalogue and key, for the mechanic that owns that catalogue to read.
    catalogue: dict[str, dict[str, dict[str, Any]]] = {}


class DemoStep(Strict):
    player: str
    action: str
    args: dict[str, str] = {}
    #: Whether it silently sets up the position, rather than being part of the play that the demo opens on.
    quiet: bool = True


class Demo(Strict):
    admin: str
    steps: list[DemoStep]


class PresetRule(Strict):
    """This is one `[[book]]` table of a preset: a rule of its own, a section, or a built-in rule in its place."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    #: The built-in rule that this is, as "MECHANIC.RULE". Whatever is left out is then as its `rules.toml` has it.
    key: str = ""
    title: str = ""
    #: Its wording in Markdown, which may have `{setting.key}` placeholders. A section needs none.
    text: str = ""
    #: Without one, it gets the next that is free. An outline takes none.
    number: str = ""
    tag: str = ""
    #: The tag of the earlier entry that it goes under.
    parent: str = ""
    #: Its values for the fields that the setting `rulebook.fields` declares.
    fields: dict[str, str] = {}
    immutable: bool | None = None
    #: Its standing effects, with any one-off effects that set them up.
    effects: str = ""


class Preset(Strict):
    """A preset lists the mechanics, rules and settings that a new game starts with."""

    summary: str
    mechanics: list[str] = []
    #: The number of each rule in the opening rulebook, by key.
    rules: dict[str, int] = {}
    #: The first number for each mechanic whose rules are numbered in a row, by the mechanic's key.
    sections: dict[str, int] = {}
    #: Further rules, in reading order.
    book: list[PresetRule] = []
    settings: dict[str, str] = {}
    demo: Demo
