"""The status post is short, replies say what happened, and searches take a phone's punctuation."""

import re
from pathlib import Path

import pytest

import cogs
from bot.engine.library import discover
from bot.offline.scratch import scratch_service
from bot.offline.simulation import Simulation
from bot.text.markdown import unescape
from bot.text.names import look_up
from tests.harness.sweeps import sweep

#: This matches a reply that names nothing: one word, or an answer that is only repeated.
SAYS_NOTHING = re.compile(r"\W*(\w*\W*|Done\b.*|You answered .*|You took the action .*)", re.DOTALL)


def test_the_status_post_leads_with_what_is_next_and_what_is_open(table):
    assert "No proposal is open" in table.do("Bob", "status")
    table.propose("Bob", title="Tea")
    table.wait(hours=1)
    table.propose("Bob", title="Cake")
    table.apply('ask Bob "How many?", for a number; when answered; Bob gains 1 point; end; end')
    lines = re.sub("<t:.*?>", "soon", table.do("Bob", "status")).splitlines()
    assert lines[1:8] == [
        "Under way. Next: proposal 1 closes soon.",
        "",
        "2 open proposals",
        "1 “Tea” by Bob, closes soon",
        "2 “Cake” by Bob, closes soon",
        "Also open: 1 question.",
        "",
    ]


@pytest.mark.parametrize("preset", sweep(list(discover().presets), quick="blank"))
def test_a_crowded_games_status_post_fits_a_phone(new_table, preset):
    game = new_table(preset, names=("Ann", *(f"Player number {each}" for each in range(11))))
    for name in list(game.people) if preset in {"blank", "nomopoly"} else ():
        game.propose(name, f"A rule by {name}.", title="A title that goes on for a good deal longer than most do")
    game.do("Ann", "status")
    (post,) = game.last
    lines = re.sub("<t:.*?>", "in 3 days", unescape(post.text)).splitlines()
    assert sum(1 + len(line) // 40 for line in lines) <= 26
    assert "Player number 10" in game.press("Ann", "Roster")


def test_an_action_without_a_reply_of_its_own_repeats_what_it_announced(table):
    assert "pauses the game" in table.admin("pause")
    reply = table.apply("for each n in numbers(1, 150); Bob gains 1 point; end")
    assert reply.endswith("`/log` has the rest.")
    assert len(reply) < 1_600


def test_an_answers_reply_says_what_followed_or_who_is_still_awaited(table):
    table.apply('ask Bob "How many?", for a number; when answered; Bob gains answer points; end; end')
    assert "Bob gains 3 points" in table.do("Bob", "answer", prompt=table.questions("Bob")[0], choice="3")
    table.apply('poll players "Tea?"; option "Yes"; Bob gains 1 point; end; end')
    reply = table.do("Bob", "answer", prompt=table.questions("Bob")[0], choice="yes")
    assert re.search(r"Tea\?.*\nYour answer, Yes, is recorded. Waiting for Ann, Cleo and Dev", reply)


def test_no_mechanic_has_a_reply_that_names_nothing():
    for path in Path(cogs.__file__).parent.rglob("*.py"):
        for reply in re.findall(r'return (?:Message\()?f?"([A-Z][^"]*\.)"', path.read_text()):
            assert not SAYS_NOTHING.fullmatch(reply), path


@pytest.mark.sweep
@pytest.mark.parametrize(("preset", "days"), [("classic", 8), ("hats", 15), ("nomopoly", 6)])
def test_every_reply_in_random_play_says_what_happened(preset, days, monkeypatch):
    with scratch_service() as service:
        perform, empty = service.perform, set()

        def listen(*request):
            outcome = perform(*request)
            last = outcome.messages[-1]
            if not last.title and SAYS_NOTHING.fullmatch(last.text.rpartition("\n\n")[2]):
                empty.add((request[3], last.text))
            return outcome

        monkeypatch.setattr(service, "perform", listen)
        assert len(Simulation(service, preset, 1, checked=False).play(days).done) > 10
    assert not empty


@pytest.mark.parametrize("written", ["""Bob's "best" tea""", "Bob’s “best” tea"])
def test_searches_take_either_kind_of_apostrophe_and_quote(table, written):
    table.adopt(f"We drink {written}.", title=written)
    table.do("Bob", "dispute", text=f"Is this {written}?")
    for typed in ("Bob's", "Bob’s", "Bob‘s", "“best” tea", '"best" tea', "“Bob’s”", "‘Bob’s’"):
        assert "We drink" in table.do("Bob", "rules", search=typed), typed
        assert "Is this" in table.do("Bob", "log", search=typed), typed
        assert "10" in table.options("Bob", "rule", "number", typed), typed


@pytest.mark.parametrize("typed", ["the ‘boss’ o’ “tea” time", "“The 'Boss' o' \"Tea\" time”"])
def test_a_name_is_found_however_its_quotes_curl(typed):
    assert look_up(typed, [("The 'Boss' o' \"Tea\" Time", 1)], "office") == 1
    assert look_up(typed, [("The ‘Boss’ o’ “Tea” Time", 1)], "office") == 1


def test_a_rule_finds_words_in_a_text_however_its_quotes_curl(table):
    for text, part in (("Don’t go", "don't"), ("Don't go", "DON’T")):
        assert table.do("Bob", "ask", question=f'contains("{text}", "{part}")').endswith("= yes")
