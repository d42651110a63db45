"""Reads one instruction: a verb with its phrases, and any further verbs that belong with it."""

import re

from bot.amendments.reader.citations import read_citation, read_citations, read_listed_citations
from bot.amendments.reader.cursor import Cursor, compiled
from bot.amendments.reader.directory import Directory
from bot.amendments.reader.new_rules import IS_ENACTED, read_new_rule, read_placement
from bot.amendments.reader.phrases import JOINER, LISTED_PAIR, read_phrases, skip_asides
from bot.amendments.reader.quotations import STARTS_AN_INSTRUCTION, read_name, read_quotation
from bot.amendments.reader.syntax import Citation, Clause, Condition, Instruction, Part, Phrase, Quotation, Rules
from bot.amendments.reader.vocabulary import (
    AUXILIARY,
    BULLET,
    CALLED,
    CONDITION,
    FILLER,
    GERUND,
    LEAD_IN,
    PARTICIPLES,
    READS,
    RULE_WORD,
    VERB,
    VERBS,
)

_JOINER = rf"{JOINER}|\(?(?:{FILLER})\)?"
_FIGURE = (
    r"(?:\d+(?:[.,]\d+)*%?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|fifty)(?: (?!to|with|in"
    r"|and)[a-z]+)?"
)
_SED = r"s/(?P<old>[^/\n\\*+?\[\]()|^$]+)/(?P<new>[^/\n\\&]*)(?:/(?P<every>g)?|(?=\n)|$)"
#: An order to the game, or a reason, may follow an instruction in the same sentence.
_AND_AN_ORDER = (
    r",? ?(?:and|then)(?: then)?(?= (?:give|grant|award|pay|create|destroy|transfer|start|(?-i:[A-Z])\w+ (?:gains"
    r"|loses|gets))\b)|,? ?(?=because|since)"
)
_CARRIES_ON = rf"[,;]? ?\(?(?=(?-i:[a-z]))(?:{CONDITION}|and|with|but|only)"
_OPENS_A_NEW_RULE = (
    rf"(?:a )?new {RULE_WORD} ?(?:[-–—](?=\s)|[:(\"“]|\d+|{CALLED})"
    rf"|(?:an?|the following)(?: new)? {RULE_WORD},?(?: {CALLED} [\"“][^\"”]+[\"”],?)? {IS_ENACTED}"
    r"(?= ?:|,? (?:with|reading|titled|called|as follows))"
)
_THE_LIST = r"(?:(?:all|the|its|of|rest|other|following|subsequent|remaining|later) )*(?:list(?: items)?|items)"
_FROM_ONE = (
    r"(?:starting )?(?:from|at) (?:1|one)\b(?![.,]\d)|accordingly|appropriately|as (?:appropriate|needed|necessary)"
)
_TESTS = {"exists": "exists?", "contains": "contains?|includes?", "titled": CALLED}
_MOST_CLAUSES = 100


def read_instruction(cursor: Cursor, directory: Directory) -> Instruction | None:
    """Read the instruction that starts here. Return None, with the cursor anywhere, if no verb of ours opens it."""
    cursor.take_all(rf"{LEAD_IN}|{FILLER}|[,:]")
    condition = _read_condition(cursor, directory)
    clauses = _read_clauses(cursor, directory)
    if not clauses:
        return None
    complete = _read_further_clauses(cursor, directory, clauses)
    return Instruction(clauses, complete, condition)


def _read_further_clauses(cursor: Cursor, directory: Directory, clauses: list[Clause]) -> bool:
    """Add the clauses that go on from these, in the sentence or in a list under it. Return whether it ends well."""
    list_indent = None
    while len(clauses) < _MOST_CLAUSES:
        _read_announced_rules(cursor, directory, clauses[0])
        end = cursor.at
        is_pair = cursor.peek(rf"[,;.]? ?(?:and )?{LISTED_PAIR}") is not None
        joint = cursor.take_all(_JOINER) + "\n" * cursor.breaks
        bullet = compiled(rf"\n[^\S\n]*{BULLET}").search(joint + " ")
        indent = len(bullet[0]) - len(bullet[0].lstrip()) if bullet else None
        if clauses[-1].is_heading and list_indent is None:
            list_indent = indent
        required = is_pair or clauses[-1].is_heading or (indent is not None and indent == list_indent)
        same_sentence = not re.search(r"[.\n]", joint) or (joint.lstrip(",; \n")[:1].islower() and not bullet)
        more: list[Clause] = []
        if required or (same_sentence and joint.strip()) or (clauses[0].is_heading and cursor.peek(GERUND)):
            more = _read_clauses(cursor, directory, within=True)
            if not more and (more := _read_again(cursor, directory, clauses[-1])):
                required = True
        # A remark such as "Adding this is only fair." may follow the instruction.
        if not required and not same_sentence and more and not more[-1].quotations and not more[-1].things("object"):
            more = []
        if not more or not (required or more[0].typed.endswith("ing") or not more[0].names_a_rule):
            cursor.at = end
            return not required and (bool(more) or _at_an_end(cursor))
        clauses += more
    return False


def _read_announced_rules(cursor: Cursor, directory: Directory, heading: Clause) -> None:
    """Read the list that ends "Amend the following rules by replacing “a” with “b”:"."""
    start = cursor.at
    for rules in heading.things():
        if isinstance(rules, Rules) and not rules.citations and cursor.take(":"):
            rules.citations = read_listed_citations(cursor, directory)
            cursor.at = cursor.at if rules.citations else start


def _at_an_end(cursor: Cursor) -> bool:
    """Pass the end of the sentence. Return False if more words come first, since they may change its meaning."""
    if cursor.done or cursor.take(_AND_AN_ORDER):
        return True
    if cursor.peek(_CARRIES_ON):
        return False
    if cursor.breaks:
        wraps = cursor.breaks == 1 and cursor.wrapped and not cursor.just_after(".", "}")
        return not (wraps and cursor.peek("(?-i:[a-z]+)"))
    closed = re.search(r"[.!?][\"”'’}`]*$", cursor.text[max(cursor.at - 5, 0) : cursor.at])
    return bool(cursor.take(r"[.;!]+") or cursor.peek(r"\}|```") or (closed and cursor.peek(r"(?-i:[A-Z])\w*")))


def _read_condition(cursor: Cursor, directory: Directory) -> Condition | None:
    start = cursor.at
    opening = cursor.take(r"if(?P<there> there (?:is|exists))?(?: (?:an?|(?P<no>no)))?")
    if opening and (rule := read_citation(cursor, directory)):
        if opening["there"] and cursor.take(",(?: then)?|then"):
            return Condition(rule, "exists", "", bool(opening["no"]))
        verb = cursor.take(r"(?:(?:does|is)(?P<not> not|n['’]t)?|still)?")
        if test := cursor.take_one_of(_TESTS):
            cursor.take(r"the (?:following )?(?:text|words?|phrase|sentence)")
            quotation = Quotation("") if test == "exists" else read_quotation(cursor)
            if quotation and cursor.take(",(?: then)?|then"):
                return Condition(rule, test, quotation.text or "", bool(opening["no"] or (verb and verb["not"])))
    cursor.at = start
    return None


def _read_clauses(cursor: Cursor, directory: Directory, *, within: bool = False) -> list[Clause]:
    """Read a clause. If it opens by saying where it applies, as "In rule 5," does, that is a heading before it."""
    start = cursor.at
    clause, headings = Clause(), []
    if not within and cursor.peek(_OPENS_A_NEW_RULE):
        return [clause] if read_new_rule(cursor, directory, clause) else []
    if not cursor.peek(rf"{VERB}|s/"):
        clause.verb = "amend" if within else ""
        read_phrases(cursor, directory, clause)
        if clause.phrases and _read_passive(cursor, clause):
            _read_rest(cursor, directory, clause)
            return [clause]
        opens_by_place = all(each.preposition in {"in", "for", "from", "object"} for each in clause.phrases)
        joint = cursor.take_all(_JOINER)
        is_subject = clause.things("object") and not re.search("[:,]", joint)
        if not (clause.phrases or clause.edge or clause.every) or is_subject or joint.lstrip().startswith("."):
            cursor.at = start
            return []
        if opens_by_place and not clause.edge and not clause.every and not clause.values:
            where = [Phrase("in", each.thing) for each in clause.phrases]
            clause, headings = Clause(), [Clause("amend", phrases=where)]
            if not within and not cursor.peek(rf"{VERB}|s/"):
                rest = _read_clauses(cursor, directory, within=True)
                return [*headings, *rest] if rest else []
    if sed := cursor.take(_SED):
        return [*headings, _replacement(sed["old"], sed["new"], every=bool(sed["every"]))]
    verb_start = cursor.next
    if (verb := cursor.take_one_of(VERBS)) is None:
        cursor.at = start
        return []
    clause.verb, clause.typed = verb, cursor.text[verb_start : cursor.at].lower()
    _read_rest(cursor, directory, clause)
    return [*headings, clause]


def _read_passive(cursor: Cursor, clause: Clause) -> bool:
    """Read the verb of "Rule 5 is repealed" or "Rule 5 shall now read"."""
    start = cursor.at
    cursor.take(",")
    if cursor.take(READS):
        clause.verb, clause.typed = "amend", "read"
        if cursor.peek("(?:im)?mutable"):
            clause.verb = "transmute"
        else:
            clause.phrases.append(Phrase("to", Quotation()))
        return True
    if cursor.take(AUXILIARY):
        verb_start = cursor.next
        if verb := cursor.take_one_of(PARTICIPLES):
            clause.verb, clause.typed = verb, cursor.text[verb_start : cursor.at].lower()
            return True
    cursor.at = start
    return False


def _read_rest(cursor: Cursor, directory: Directory, clause: Clause) -> None:
    """Read all that follows the clause's verb."""
    if (
        clause.typed.startswith("mak")
        and cursor.peek(r"[^\n.]{1,80}? (?:a|the) (?:\w+ )?sub-?(?:rule|section) of")
        and not cursor.peek("an?")
    ):
        clause.verb = "move"
    is_transmutation = cursor.peek(rf"{RULE_WORD} \d\S*(?: \([^()]*\))? (?:im)?mutable")
    if (
        clause.verb in {"enact", "reenact", "append", "insert"}
        and not is_transmutation
        and read_new_rule(cursor, directory, clause)
    ):
        start = cursor.at
        cursor.take(r"\.")
        # Anything but another instruction could be the section's text, in a form that was not recognised.
        clause.may_be_empty &= cursor.done or cursor.peek(STARTS_AN_INSTRUCTION) is not None
        cursor.at = start
        return
    if clause.verb == "renumber" and cursor.take(_THE_LIST):
        clause.verb = "renumber list"
        cursor.take_all(_FROM_ONE)
        start = cursor.at
        if cursor.take("in|of") and (cited := read_citations(cursor, directory)):
            clause.phrases.append(Phrase("in", Rules(cited)))
        else:
            cursor.at = start
        cursor.take_all(_FROM_ONE)
        return
    if clause.verb in {"retitle", "renumber"}:
        clause.values["title" if clause.verb == "retitle" else "number"] = None
    if clause.verb == "move" and _read_move(cursor, directory, clause):
        return
    _read_unquoted_words(cursor, clause)
    read_phrases(cursor, directory, clause)


def _read_move(cursor: Cursor, directory: Directory, clause: Clause) -> bool:
    """Read which rules move and where to. Return False if what moves is not a rule."""
    start = cursor.at
    if not clause.phrases:
        cursor.take("the entire|the whole")
        cited = read_citations(cursor, directory)
        if not cited and (title := read_name(cursor)) and directory.has_title(title):
            cited = [Citation(title=title, certain=False)]
        if not cited and not cursor.peek("to|under|after|before"):
            cursor.at = start
            return False
        clause.phrases += [Phrase("object", Rules(cited))] if cited else []
    while len(clause.places) < 3:
        start = cursor.at
        cursor.take(",")
        if not read_placement(cursor, directory, clause):
            cursor.at = start
            break
    skip_asides(cursor)
    return True


def _read_unquoted_words(cursor: Cursor, clause: Clause) -> None:
    """Read "5 coins to 7 coins" or "tea with cocoa". Longer words need quotation marks: they may be a description."""
    word = r"(?!(?:it|them|this|that|rule|r\d+|text|title|power|contents?)\b)[^\W\d_][\w-]*"
    ends = r"(?= ?(?:[,;\n]|\.(?!\d)|$)| (?:in|and|throughout|everywhere|wherever)\b)"
    found = (
        clause.verb in {"amend", "replace"}
        and not clause.typed.startswith("am")
        and (
            cursor.take(rf"(?P<old>{_FIGURE}) (?:with|to) (?P<new>{_FIGURE}){ends}")
            or (clause.verb == "replace" and cursor.take(rf"(?P<old>{word}) with (?P<new>{word}){ends}"))
        )
    )
    if found:
        clause.unquoted = True
        clause.phrases += _replacement(found["old"], found["new"]).phrases


def _replacement(old: str, new: str, *, every: bool = False) -> Clause:
    return Clause("replace", phrases=[Phrase("object", Quotation(old)), Phrase("with", Quotation(new))], every=every)


def _read_again(cursor: Cursor, directory: Directory, before: Clause) -> list[Clause]:
    """Read a clause that leaves out its verb, as the second in "replace “a” with “b” and “c” with “d”" does."""
    if before.verb not in {"replace", "amend", "delete"} or before.is_heading:
        return []
    clause = Clause(before.verb, before.typed, every=before.every)
    read_phrases(cursor, directory, clause)
    has_object = any(isinstance(each, Quotation | Part) for each in clause.things("object"))
    return [clause] if has_object and (clause.verb == "delete" or clause.things("with", "to")) else []
