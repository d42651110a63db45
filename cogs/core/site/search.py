"""Makes the search page and its index. The index is a set of scripts, since a page on a disk can load nothing else."""

from collections.abc import Iterator

from cogs.core.site.page import Page, Text, Values, in_parts


def pages(rules: dict[int, Values], proposals: list[Values], disputes: list[Values]) -> Iterator[Page]:
    groups = {
        "rules": [_rule(rules[each]) for each in sorted(rules)],
        "proposals": list(map(_proposal, proposals)),
        "rulings": list(map(_dispute, disputes)),
    }
    scripts = [
        Page(f"search/{name}{place}.js", "records.js", {"records": part})
        for name, records in groups.items()
        for place, part in enumerate(in_parts(records), 1)
    ]
    yield from scripts
    yield Page("search.html", "search.html", {"scripts": [each.path for each in scripts]})


def _rule(rule: Values) -> Values:
    return {
        "kind": "rule" if rule["stands"] else "former rule",
        "names": [f"rule {rule['number']}", *([f"%{rule['tag']}"] if rule["tag"] else [])],
        "heading": rule["heading"],
        "address": rule["address"],
        "marks": rule["marks"],
        "texts": [rule["text"], *map(Text, rule["details"])],
    }


def _proposal(proposal: Values) -> Values:
    return {
        "kind": "proposal",
        "names": [
            proposal["name"],
            *([f"{proposal['kind_name']} {proposal['serial']}"] if proposal["kind_name"] else []),
        ],
        "heading": proposal["heading"],
        "address": proposal["address"],
        "marks": [proposal["status"], *(mark for mark in ("forced", "imported") if proposal[mark])],
        "texts": [
            proposal["text"],
            Text(proposal["effects"]),
            Text(proposal["fields"], markdown=True),
            Text(f"By {proposal['author']}"),
        ],
    }


def _dispute(dispute: Values) -> Values:
    ruled = [] if dispute["ruling"] is None else [dispute["ruling"], f"Ruled by {dispute['ruled_by']}"]
    return {
        "kind": "ruling",
        "names": [f"dispute {dispute['number']}"],
        "heading": f"Dispute {dispute['number']}",
        "address": dispute["address"],
        "marks": [dispute["verdict"] or ("ruled" if ruled else "awaits a ruling")],
        "texts": list(
            map(Text, [dispute["question"], *ruled, *(f"Set aside: {text}" for _, text in dispute["superseded"])])
        ),
    }
