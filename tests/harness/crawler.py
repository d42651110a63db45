"""Types every command of a game with the longest inputs, and follows each button, menu and form that comes of it."""

import io
import re
from collections import Counter
from unittest import mock

from discord import AppCommandOptionType as Kind
from PIL import Image
from simcord.results import ResponseMessage

from bot.chat.rendering import Address
from bot.engine.actions import Action
from bot.engine.library import discover
from bot.service import read_only
from models import Phase, Player
from tests.harness.discord_limits import BUTTON, MENU, TEXT_INPUT, walk
from tests.harness.server import Answer

#: Each of these characters grows: as Discord counts it, when it is escaped, or in a custom id.
AWKWARD = "😀*|%_"
LONGEST_OPTION, LARGEST_INTEGER = 6_000, 2**53 - 1
#: Each kind of button, menu and form is used this many times, since the first use may be refused.
VISITS = 2
#: These core commands show what a preset has of its own.
SHOWCASES = {"help", "me", "todo", "roster", "game status", "rules", "things", "offices", "log", "do", "buy", "use"}
SHOWCASES |= {"challenge"}
#: Every suggestion of these options is tried, since each leads to a part of the game that nothing else does.
DOORS = {("help", "topic"), ("propose", "build"), ("do", "action"), ("admin import", "what")}
PAY_DAY = "for each player in players; player gains 9 points; end"
#: These define something of each kind for the core's commands to act on. `@` stands for the start of the longest name.
OWN_THINGS = """
item "@i"; cost: 1 point; when used; player gains 1 point; end; end
office "@o"; end
action "@a"; input: friend is a player; input: words is a text; when taken; announce "{words}"; end; end
action "@q"; when taken; for each n in numbers(1, 12); ask player "@?"; option "@y"; end; end; end; end; end
change bookkeeping.shared to points
""".replace("@", "𝒜" * 39)
DRAWING = io.BytesIO()
Image.new("RGB", (4, 4)).save(DRAWING, "PNG")


def longest(length, start=""):
    return (start + (AWKWARD * 3 + " ") * length)[: length - 1] + "x"


def own_parts(preset):
    """Return the keys of the mechanics that this preset is the smallest to have. None stands for the core."""
    presets = discover().presets
    by_size = sorted(presets, key=lambda name: (name != "blank", len(presets[name].mechanics)))
    smaller = by_size[: by_size.index(preset)]
    return {None, *presets[preset].mechanics} - {key for name in smaller for key in (None, *presets[name].mechanics)}


class Crawler:
    """Await `crawl(preset)`, and then read the requests in `server.env.http_requests`."""

    def __init__(self, server):
        self.server, self.env = server, server.env
        self.admin = server.person(longest(32, "A"), roles=[server.managers])
        self.other = server.person(longest(32, "B"))
        #: How often each command was typed, and how often each kind of component was used.
        self.typed, self.used = Counter(), Counter()
        #: Every action that ran, including those that a command such as `/challenge` passes on to.
        self.ran = set()
        #: The names of the actions whose forms opened.
        self.forms = set()
        self._limits, self._core_visits = {}, VISITS

    async def crawl(self, preset):
        """Crawl all of `blank`. Of another preset, crawl its own commands and those of the core that show its parts."""
        perform, open_form = Action.perform, read_only.open_form

        def watched(action, *args):
            self.ran.add(action)
            return perform(action, *args)

        def opened(store, place, caller, now, action, typed):
            form = open_form(store, place, caller, now, action, typed)
            self.forms.add(action)
            return form

        with mock.patch.object(Action, "perform", watched), mock.patch.object(read_only, "open_form", opened):
            await self._crawl(preset)

    async def _crawl(self, preset):
        await self.admin("game new", preset=preset, name=longest(60))
        for person in (self.admin, self.other, self.server.bob, self.server.cleo):
            await person("join")
        if preset == "blank":
            await self._move_a_game_in()
        assert "has begun" in (await self.admin("game start")).text
        if preset == "blank":
            await self._set_the_scene()
        else:
            self._core_visits = 1
        if "axes" in own_parts(preset):
            await self.admin.admin("apply", effects=f"place <@{self.admin.id}> on 30M")
            await self._type("challenge", {"player": f"<@{self.other.id}>"})
        # Not every preset has points to pay.
        for person, effects in ((self.admin, {"effects": PAY_DAY}), (self.other, {})):
            await person("propose", title=longest(100), text=longest(LONGEST_OPTION), **effects)
        await self.other("dispute", text=longest(1_000))
        await self._use_the_posts()
        offered = self.admin.member.available_commands(self.server.channel)
        for cog in self.env.bot.command_cogs:
            for path, command in cog.build_commands():
                if path in offered and (cog.switch in own_parts(preset) or path in SHOWCASES):
                    await self._try_command(path, command.parameters)
            for menu in cog.get_context_menus() if preset == "blank" else ():
                self.typed[menu.name] += 1
                typed = await self.other.member.send(self.server.channel, longest(2_000))
                for post in (typed, self.server.posts()[-2]):
                    await self._follow(await self.admin.member.context_menu(self.server.channel, menu.name, post))
        await self.server.wait(days=1 if "board" in offered else 8)
        await self._use_the_posts()

    async def _move_a_game_in(self):
        """Go through the buttons that a game has only before it starts, in an order in which each is there."""
        admin = self.admin
        trades = "Players may give and trade what they have. A trade needs the consent of both, and an offer lapses."
        book = f"Rule 101: Gifts and Trades\n{trades}\n\nRule 102: {longest(100)}\n{longest(3_000)}"
        roster = f"First,Second,Points\n{longest(32, 'D')},{longest(32, 'E')},3\nWren,Lark,4"
        await self._walk(await admin("admin import", what="roster", file=("roster.csv", roster.encode())), "choose")
        preview = await admin("admin import", what="rules", file=("rules.txt", book.encode()))
        await self._walk(preview, "accept", "match", "accept_matches", "guide", "enforced")
        await self._walk(await admin("game move-in"), "match", "compare", "decide")
        await self._type("setup rule", {})

    async def _walk(self, answer, *steps):
        """Use the button or menu for each of these steps of an import, on the page that the last one led to."""
        for step in steps:
            message = answer.messages[-1]
            found = [each for each in walk(message.components) if f":import.{step}:" in f"{each.get('custom_id')}:"]
            assert found, f"No {step} in: {answer.text}"
            self._visit(found[-1]["custom_id"])
            answer = Answer(await self._press(self.admin.member, message, found[-1]))

    async def _set_the_scene(self):
        """Bring about what only some states of a game have buttons for, and use those."""
        admin, other, name = self.admin, self.other, "𝒜" * 39
        for effects in (f"{PAY_DAY}{OWN_THINGS}", f'set "{name}o" to <@{admin.id}>'):
            applied = await admin.admin("apply", effects="; ".join(effects.splitlines()))
            assert "column" not in applied.text, applied.text
        for path, options in [
            ("adjust", {"quantity": "points", "by": "+1", "reason": longest(100)}),
            ("trade", {"player": f"<@{other.id}>", "give": "1 point", "get": "2 points"}),
            ("todo", {}),
            ("offices", {}),
            ("do", {"action": f"{name}q"}),
            ("propose", {"text": "A flag.", "picture": ("flag.png", DRAWING.getvalue())}),
            ("propose", {"text": "Repeal rule 999."}),
        ]:
            await self._type(path, options)
        await self._use_the_posts()
        form = await other.click(await other("rule", number=5), "Amend")
        receipt = await other.submit(form, text=re.sub(r"\d+ hours", "99 hours", form.fields["text"]))
        for label in ("Change the words only", "Change the setting too"):
            receipt = await other.click(receipt, label)
        await self._open_the_rarer_forms()
        for kind, effects in (("enact", PAY_DAY), ("state", "")):
            number = await self._propose(other, kind=kind, text=longest(LONGEST_OPTION), effects=effects)
            await self._type("admin force", {"proposal": number, "result": "pass", "reason": longest(100)})
            await self._use_the_posts()
            await self._type("admin force", {"proposal": number, "result": "fail", "reason": longest(100)})

    async def _open_the_rarer_forms(self):
        """Open the forms that take a setting, or that an earlier button of the same message would put out of reach."""
        admin, me = self.admin, f"<@{self.admin.id}>"
        await admin.admin("apply", effects=f"change voting.mending to 9; disputes are judged by {me}")
        await self.other("dispute", text=longest(1_000))
        (dispute, *_) = await admin.options("judge", "dispute")
        await self._type("judge", {"dispute": dispute})
        await admin.admin("apply", effects=f'ask {me} "Which?" among numbers(1, 30); end')
        await self._follow((await admin.click(self.server.post("Which?"), "Another…")).result)
        number = await self._propose(admin, text=longest(4_000))
        (timer, *_) = await admin.options("admin timer", "timer", "voting ends")
        for path in ("mend", "revise"):
            await self._type(path, {"proposal": number})
        await self._type("admin timer", {"timer": timer})
        number = await self._propose(admin, text="Pay day.", effects=PAY_DAY)
        await admin.admin("force", proposal=number, result="pass")
        overruled = await admin.admin("force", proposal=number, result="fail")
        await self._follow((await admin.click(overruled, "Let it stand")).result)

    @staticmethod
    async def _propose(person, **options):
        return int(re.search(r"Proposal (\d+) is posted", (await person("propose", **options)).text)[1])

    async def _try_command(self, path, parameters):
        """Type a command with its required options, then with each other option, and then with them all."""
        required = {each.name: (await self._values(path, each))[0] for each in parameters if each.required}
        tries, everything = [required], dict(required)
        for parameter in parameters:
            values = await self._values(path, parameter)
            tries += [required | {parameter.name: value} for value in values[parameter.required :]]
            everything[parameter.name] = values[0]
        for options in (*tries, *[everything] * (len(everything) > len(required) + 1)):
            await self._type(path, options)
            await self._carry_on()
        await self._use_the_posts()

    async def _values(self, path, parameter):
        """Return the values to try for an option, with the likeliest to be accepted first."""
        suggested = await self.admin.options(path, parameter.name) if parameter.autocomplete else {}
        best = sorted(suggested, key=lambda value: -len(suggested[value]))[:1]
        if (path, parameter.name) in DOORS:
            best = [each for each in suggested if self._core_visits > 1 or each not in discover().commands]
        guild = self.server.guild
        others = {
            Kind.string: lambda: longest(LONGEST_OPTION),
            Kind.integer: lambda: LARGEST_INTEGER,
            Kind.boolean: lambda: True,
            Kind.user: lambda: self.server.person(longest(32, "C")).member,
            Kind.role: lambda: guild.create_role(longest(100)),
            Kind.channel: lambda: self.server.channel,
            Kind.attachment: lambda: ("rules.txt", f"1. {longest(49_000)}\n\n2. Tea.".encode()),
        }
        return [*best, *[1] * (parameter.type is Kind.integer and not best), others[parameter.type]()]

    async def _type(self, path, options):
        """Type a command. While it says that a text is too long, cut that to the length that it names."""
        while True:
            cut = {name: longest(self._limits[path, name]) for name, value in options.items()
                   if (path, name) in self._limits and value == longest(LONGEST_OPTION)}  # fmt: skip
            answer = await self.admin(path, **options | cut)
            self.typed[path] += 1
            await self._follow(answer.result)
            excess = re.search(r"(?:`(\w+)`)? can have at most ([\d,]+) characters; this has 6,000", answer.text)
            long = [name for name, value in (options | cut).items() if value == longest(LONGEST_OPTION)]
            if not (excess and long):
                return
            self._limits[path, excess[1] if excess[1] in long else long[0]] = int(excess[2].replace(",", ""))

    async def _carry_on(self):
        """Undo whatever would have everything else refused."""
        with self.env.bot.store.read(1, self.env.now()) as game:
            phase = game.phase
            seated = {each.user_id for each in game.state.all(Player) if each.seat}
        if phase is Phase.ENDED:
            await self.admin.admin("reopen")
        if phase is not Phase.RUNNING:
            await (self.admin("game start") if phase is Phase.SETUP else self.admin.admin("resume"))
        for person in (self.admin, self.other):
            if person.id not in seated:
                await person("join")

    async def _use_the_posts(self):
        for channel in list(self.env.backend.messages.values()):
            for stored in list(channel.values()):
                if stored.components and not (post := ResponseMessage(self.env, stored)).ephemeral:
                    await self._use(post, self.other, again=self.admin)

    def _visit(self, custom_id, label=""):
        """Count a use of this kind of component, and return the count. Return 0 if it has had enough."""
        mode, _, action, args = Address.read(custom_id)
        # Each step of each builder is a screen of its own.
        kind = mode, action, *sorted(args), args.get("at"), args.get("what"), label
        is_core = discover().actions[action].scope.mechanic.template.core
        if self.used[kind] == (self._core_visits if is_core else VISITS):
            return 0
        self.used[kind] += 1
        return self.used[kind]

    async def _use(self, message, person, again=None):
        """Use each button and menu of a message, for as long as it has them."""
        for each in list(walk(message.components)):
            for user in filter(None, (person, again)):
                is_there = any(now.get("custom_id") == each.get("custom_id") for now in walk(message.components))
                title = message.embeds[0].title if message.embeds and ":build_" in each.get("custom_id", "") else ""
                if each["type"] in {BUTTON, MENU} and is_there and self._visit(each["custom_id"], title):
                    await self._follow(await self._press(user.member, message, each), user)
                    await self._carry_on()

    async def _press(self, member, message, component):
        if component["type"] == BUTTON:
            return await member.click(message, custom_id=component["custom_id"])
        option = max(component["options"], key=lambda each: len(each["value"]))
        return await member.select(message, [option["value"]], custom_id=component["custom_id"])

    async def _follow(self, result, person=None):
        person, answer = person or self.admin, Answer(result)
        if answer.modal and (visit := self._visit(answer.modal["custom_id"], answer.modal["title"][:6])):
            filled = self._fill_in(answer.modal, keeps_prefills=visit == 1)
            await self._follow(await person.member.submit_modal(result, filled), person)
        for message in answer.messages:
            await self._use(message, person)

    @staticmethod
    def _fill_in(form, *, keeps_prefills):
        values = {}
        for field in walk(form["components"]):
            if field["type"] == MENU:
                values[field["custom_id"]] = [field["options"][-1 if keeps_prefills else 0]["value"]]
            elif (
                field["type"] == TEXT_INPUT
                and keeps_prefills
                and (field.get("value") or field["custom_id"] == "effects")
            ):
                values[field["custom_id"]] = field.get("value") or ""
            elif field["type"] == TEXT_INPUT:
                values[field["custom_id"]] = longest(field["max_length"])
        return values

    def actions_missed(self, preset):
        """Return the actions of a preset's own parts that were never reached, or whose form never was."""
        library, parts = discover(), own_parts(preset)
        mechanics = [each for each in library.mechanics.values() if (None if each.template.core else each.key) in parts]
        reached = {library.actions.get(kind[1]) for kind in self.used} | self.ran
        for each in mechanics:
            reached |= {command.action for command in each.commands if self.typed[command.path]}
            reached |= {action for name, action in each.message_commands.items() if self.typed[name]}
        actions = [action for each in mechanics for action in each.actions]
        return [each for each in actions if each not in reached or (each.opener and each.name not in self.forms)]
