def test_the_log_pages_back_and_filters(table):
    for number in range(25):
        table.do("Bob", "roll", reason=f"throw {number}.")
    assert "throw 24." in table.do("Ann", "log")
    assert "throw 0." in table.press("Ann", "Older")
    assert "rolls" not in table.do("Ann", "log", player="Cleo")
    assert table.do("Ann", "log", search="THROW 7").count("rolls") == 1


def test_a_search_finds_words_as_they_are_seen_or_copied(new_table):
    table = new_table("blank", names=["Ann", "Éva_B", "Иван"])
    table.apply('for each p in players; p gains 7 points; end; announce "Meet @everyone on #{20 + 1}."')
    for words in ("Ann gains 7", "**Ann** gains 7", "éva_b GAINS 7", "иван gains", "@everyone on #21"):
        assert "applies effects" in table.do("Ann", "log", search=words), words
    for words in ("Ann gains 8", "иван loses", "é.a", "A_n", "é("):
        assert "Nothing matches" in table.do("Ann", "log", search=words), words
