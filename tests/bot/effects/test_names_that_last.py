"""Former nicknames and pinned names hold through forgetting, a rewind and an import."""

from dataclasses import replace

from bot.archive import exports, fairness
from tests.harness.archive import Imported, complete_export


def rename(table, person, name):
    table.people[person] = replace(table.people[person], name=name)


def found(table, name, asker="Ann"):
    return table.do(asker, "ask", question=f'player named("{name}")').rpartition("= ")[2]


def test_a_former_name_is_known_in_the_very_command_that_brings_the_new_one(table):
    rename(table, "Bob", "Zebulon")
    assert found(table, "Bob", asker="Bob") == "Zebulon"


def test_a_seat_that_an_admin_hands_over_is_found_by_its_former_name(table):
    table.admin("add", member="5555 Newt", seat="Cleo")
    assert found(table, "Cleo") == "Newt"


def test_a_forgotten_players_names_find_nobody_even_if_the_seat_plays_on(table):
    table.apply("forbid when a player leaves")
    rename(table, "Bob", "Zebulon")
    mention = f"<@{table.people['Bob'].user_id}>"
    table.do("Bob", "roll", dice="1d6")
    assert [table.ask(f'player named("{each}")\'s seat') for each in ("Bob", mention)] == [2, 2]
    table.do("Bob", "forget", user=table.people["Bob"].user_id)
    assert all(table.ask(f'player named("{each}") is nobody') for each in ("Bob", "Zebulon", mention))
    assert found(table, "Anonymous1") == "Anonymous1"


def test_a_rewind_takes_back_the_names_that_it_undoes(table):
    entry = table.last_entry
    for name in ("Zebulon", "Quixby"):
        rename(table, "Bob", name)
        table.do("Bob", "roll", dice="1d6")
    table.undo_after(entry)
    assert [found(table, each) for each in ("Bob", "Zebulon")] == ["Bob", "nobody"]


def test_former_and_pinned_names_survive_an_export(table, new_url):
    table.apply('item "Gold Nugget"; end; action "Dig"; when taken; player gains 1 nugget; end; end')
    table.apply('item "Iron Nugget"; end')
    rename(table, "Bob", "Zebulon")
    table.do("Bob", "do", action="Dig")
    export = complete_export(table)
    assert not fairness.verify(exports.read(export)).faults
    copy = Imported(new_url(), export, table.people)
    try:
        assert copy.dump() == table.dump()
        assert found(copy, "Bob") == "Zebulon"
        copy.do("Bob", "do", action="Dig")
        assert copy.has("Zebulon", "Gold Nugget") == 2
    finally:
        copy.store.close()
