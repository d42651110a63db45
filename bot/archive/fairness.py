"""Checks every roll of an export against the seeds whose hashes were posted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.archive import exports
from bot.archive.exports import Export, Row, damaged
from bot.engine.dice import face
from bot.engine.seeds import digest_of, is_seed
from bot.text.refusal import Refusal


@dataclass
class Promise:
    """A promise is the posted hash of the seed that was used from one journal entry on."""

    first_entry: int
    digest: str
    #: The seed, or None if neither the export nor the person checking it has it.
    seed: str | None
    rolls: int = 0


@dataclass
class Findings:
    promises: list[Promise]
    faults: list[str] = field(default_factory=list)


def verify(export: Export, seeds: Sequence[str] = (), digests: Sequence[str] = ()) -> Findings:
    """Check an export's rolls. `seeds` and `digests` are those that the person checking copied from the channel."""
    try:
        own_seed, export = export.game["seed"], exports.upgraded(export)
        findings = _match_seeds(export, own_seed, seeds, digests)
        _replay(export, findings)
        stories = "\n".join(entry["story"] for entry in export.rows("journal"))
        unposted = (each.digest for each in findings.promises if each.rolls and each.digest not in stories)
        findings.faults += [f"The journal does not show the hash {digest} being posted." for digest in unposted]
    except (LookupError, TypeError, ValueError, AttributeError):
        raise damaged("tables", "its journal, its seeds or its dice are not as the bot writes them") from None
    return findings


def _match_seeds(export: Export, own_seed: str | None, typed: Sequence[str], digests: Sequence[str]) -> Findings:
    rows = export.rows("seeds")
    if not rows:
        raise Refusal("The export holds no promise about its dice.")
    findings = Findings([Promise(row["first_entry"], row["digest"], row["revealed"] or row["retired"]) for row in rows])
    findings.promises[-1].seed = own_seed or findings.promises[-1].seed
    by_digest = {promise.digest: promise for promise in findings.promises}
    for seed in typed:
        if digest_of(seed) in by_digest:
            by_digest[digest_of(seed)].seed = seed
        else:
            findings.faults.append(f"The seed {seed} has the hash {digest_of(seed)}, which this game never promised.")
    findings.faults += [f"This game never promised the hash {each}." for each in digests if each not in by_digest]
    for promise in findings.promises:
        if promise.seed is not None and not (is_seed(promise.seed) and digest_of(promise.seed) == promise.digest):
            findings.faults.append(f"The seed is not the one that was promised by the hash {promise.digest}.")
            promise.seed = None
    return findings


def _replay(export: Export, findings: Findings) -> None:
    """Check each throw in order. Each purpose numbers its throws, so a dropped or repeated throw shows too."""
    rewinds = {row["entry"]: row["to"] for row in export.rows("rewinds")}
    entries = {entry["number"]: entry for entry in export.rows("journal")}
    counts, earlier = Counter[str](), {number: Counter[str]() for number in rewinds.values()}
    for number in sorted({*entries, *rewinds, *earlier}):
        if number in rewinds:
            counts = earlier[rewinds[number]].copy()
        if number in entries:
            _check_entry(entries[number], counts, findings)
        if number in earlier:
            earlier[number] = counts.copy()
    stored = {row["purpose"]: row["count"] for row in export.rows("dice_counters")}
    for purpose in sorted(stored.keys() | counts.keys()):
        if stored.get(purpose, 0) != counts[purpose]:
            findings.faults.append(
                f"The game counted {stored.get(purpose, 0)} throws for “{purpose}”; the journal has {counts[purpose]}."
            )


def _check_entry(entry: Row, counts: Counter[str], findings: Findings) -> None:
    promise = [each for each in findings.promises if each.first_entry <= entry["number"]][-1]
    for purpose, counter, sides, shown in entry["detail"].get("dice", ()):
        what = f"#{entry['number']}: throw {counter} for “{purpose}”"
        if counter != counts[purpose] + 1:
            findings.faults.append(f"{what} is out of turn: throw {counts[purpose] + 1} was next.")
        counts[purpose] = counter
        promise.rolls += 1
        if promise.seed and (true := face(promise.seed, purpose, counter, max(sides, 1))) != shown:
            findings.faults.append(f"{what} shows {shown} on a d{sides}, but the seed gives {true}.")
