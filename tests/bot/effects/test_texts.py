"""Texts are kept whole, and can be quoted, compared, ordered and hashed."""

from hashlib import sha256

from bot.effects.run import scripts

LONG = " ".join(["Tea is at four."] * 200)


def test_an_expression_in_braces_can_have_quotes(table):
    assert table.ask('"A {if(1 > 2, "", "big")} {length("cat")}"') == "A big 3"


def test_a_quotation_that_names_nothing_or_has_braces_is_text(table):
    table.apply("""each player's tagline is "Hi {player's name}"; the game's motto is "Onward" """)
    assert (table.ask("Bob's tagline"), table.ask("motto")) == ("Hi Bob", "Onward")
    assert table.ask('"{1 + 1}" = "{2}"') is True


def test_sha256_hashes_the_exact_bytes(table):
    assert table.ask('sha256("abc")') == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert table.ask('sha256("Thé  Vert")') == sha256(b"Th\xc3\xa9  Vert").hexdigest()


def test_a_long_text_goes_whole_into_a_value_and_a_rule(table):
    table.apply(f'enact "{LONG}" titled "Tea"; the game has draft, which is text')
    table.apply('let tea be rule "Tea"; set draft to "{tea\'s text} More."; reword rule "Tea" as "{draft} End."')
    assert len(LONG) + 11 == table.ask('length(rule "Tea"\'s text)')


def test_a_text_that_is_too_long_is_an_error(table):
    table.apply(f'enact "{LONG}" titled "Tea"; the game has draft, which is text')
    start = 'let t be rule "Tea"\'s text; '
    assert "at most 20,000" in table.bad(start + f'set draft to "{"{t}" * 7}"')
    assert "at most 50,000" in table.bad(start + f'reword rule "Tea" as "{"{t}" * 16}"')


def test_a_running_log_that_the_first_release_stored_stays_short_and_keeps_running(table):
    effects = f'the game has diary, which is text; every hour; set diary to "{LONG[:1500]} {{diary}}"; end'
    table.change(lambda game: scripts.apply(game, effects, {}))
    table.wait(hours=20)
    assert 1_990 < table.ask("length(diary)") <= 2_000
    assert not table.look(lambda game: game.law.numbered(10).suspended)


def test_a_long_fraction_in_a_text_is_rounded_unless_the_first_release_stored_the_text(table):
    effects = 'the game has {0}, which is text; every hour; set {0} to "{0}: {{20000 / 30001}}"; end'
    table.change(lambda game: scripts.apply(game, effects.format("exact"), {}))
    table.apply(effects.format("near"))
    table.wait(hours=1)
    assert (table.ask("exact"), table.ask("near")) == ("exact: 20000/30001", "near: ≈0.6666")


def test_a_long_announcement_says_that_it_is_shortened(table):
    table.apply(f'announce join(list("{LONG}", "Cake."), " ")')
    assert "shortened from 3,205 characters" in table.story


def test_texts_are_put_in_natural_order(table):
    gates = 'list("gate 10", "Zoo", "Gate 2", "Éclair")'
    assert table.ask(f"alphabetical({gates})") == ["Éclair", "Gate 2", "gate 10", "Zoo"]
    assert table.ask("first(ranked(list(Dev, Bob), player's name)) is Bob") is True
    for test in ('"a" < "b"', "Ann's name < Bob's name"):
        assert "`alphabetical" in table.bad(f"if {test}; Ann gains 1 point; end")


def test_a_running_log_of_the_first_release_stays_short_when_an_amendment_keeps_it(table):
    effects = f'the game has diary, which is text; when a player gains points; set diary to "{LONG} {{diary}}"; end'
    table.change(lambda game: scripts.apply(game, effects, {}))
    table.adopt(kind="state", effects=f"for rule 10\n{effects}\nthe game has pot\nend")
    table.apply("for each n in numbers(1, 8); Ann gains 1 point; end")
    assert table.ask("length(diary)") < len(LONG) + 20
    assert not table.look(lambda game: game.law.numbered(10).suspended)


def test_a_text_starts_and_ends_with_another(table):
    tests = ['starts with "a"', 'ends with "NN"', 'does not start with "n"', 'ends with "a"']
    for name, test in zip(["Ann", "Bob", "Cleo", "Dev"], tests, strict=True):
        table.apply(f"if Ann's name {test}; {name} gains 1 point; end")
    assert table.everyones("points") == [1, 1, 1, 0]


def test_replace_and_square_root(table):
    assert table.ask('replace("pay Zed. zed", "zed", "\\1.")') == "pay \\1.. \\1."
    assert [table.ask(f"square root({each})") for each in ("0", "15.9", "16")] == [0, 3, 4]
    assert "no square root" in table.refusal("Ann", "ask", question="square root(-1)")
    assert "some text to replace" in table.refusal("Ann", "ask", question='replace("a", "", "b")')


def test_replace_takes_curly_and_straight_quotes_alike_and_leaves_the_others_as_they_are(table):
    assert table.ask("""replace("4’s and 5's", "'", " ")""") == "4 s and 5 s"
    assert table.ask("""replace("Ann's is Bob’s", "ann’s", "Mine")""") == "Mine is Bob’s"


def test_a_symbol_that_only_looks_like_an_emoji_is_not_one(table):
    assert not any(table.ask(f'emoji("{each}")') for each in "★─⌘♔🂡🜁")
    assert all(table.ask(f'emoji("{each}")') for each in ("⭐", "❤", "❤️", "🇫🇷", "👍🏽", "🏳️‍⚧️", "1️⃣", "🫠"))


def test_an_emoji_is_the_same_with_or_without_its_variation_selector(table):
    table.apply("each player has sigil, which is text")
    table.apply("""set Ann's sigil to "\u2764"; set Bob's sigil to "\u2764\ufe0f\"""")
    assert table.ask("Ann's sigil = Bob's sigil")
    assert table.ask("Bob's sigil is in list(Ann's sigil)")
    assert table.ask("count(distinct(list(Ann's sigil, Bob's sigil)))") == 1
