"""Breaks the seed games and the ballots at random places, and prints each break that no test notices.

Cosmic Ray makes the mutants, in a copy of the project. Its own runner would start the whole suite afresh for each, so
this one forks, and runs only the tests that reach the broken statement. It needs a system that can fork.
"""

import argparse
import ast
import compileall
import difflib
import importlib
import io
import itertools
import multiprocessing
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import coverage
import pytest
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

LOGIC = ("cogs/hat_game", "cogs/classic", "cogs/nomopoly", "cogs/core/ballots")
#: These tests of the core are about the ballots. No test that is named here compares a digest or the reference.
CORE = (
    "admin", "at_a_glance", "ballot*", "book_never_lies", "crowded_ballots", "forms", "guards_on_rules",
    "importing_history", "kinds_of_proposal", "lists_of_changes", "pictures", "preview", "proposal_*", "queues_*",
    "rejoining", "renumbering_*", "reversal", "roster", "rounds", "rulebook", "todo", "vote_options",
)  # fmt: skip
EFFECTS = (
    "annulling", "attaching_to_rules", "block_limits", "calendar", "drafts", "gifts_and_trades",
    "inputs", "overrides", "proposal_conditions", "rule_edits", "rules_about_proposals",
)  # fmt: skip
#: These tests read what runs on import, so they reach no line themselves. Every mutant meets them.
DECLARATIONS = "tests/cogs/test_declarations.py"
TESTS = (
    *(f"tests/cogs/{name}" for name in ("hat_game", "classic", "nomopoly", "presets")),
    "tests/cogs/test_lengths.py",
    "tests/cogs/test_random_players.py",
    "tests/cogs/test_reloading.py",
    DECLARATIONS,
    *(str(path) for name in CORE for path in sorted(Path("tests/cogs/core").glob(f"test_{name}.py"))),
    "tests/bot/effects/real/test_offices.py",
    "tests/bot/effects/real/test_winning_and_voting.py",
    *(f"tests/bot/effects/test_{name}.py" for name in EFFECTS),
    "tests/bot/effects/test_deeds.py",
    "tests/bot/effects/test_history.py",
    "tests/bot/effects/test_standing.py",
    "tests/bot/operating/test_restoring.py",
)
MARKED = "corners or not (browser or install or process or sweep)"
#: These are imported once, before any fork. None of them imports a mechanic.
SLOW_TO_IMPORT = ("bot.api.effects", "bot.api.files", "bot.chat.client", "alembic.command", "hypothesis", "simcord")
#: Most mutants die in the first few tests, and collecting the rest takes longer than running those.
FIRST_FEW = 16


def in_a_fork(work):
    """Return whether `work` ran to its end and returned 0."""
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(work()))
    child.start()
    child.join()
    return child.exitcode == 0


class Recorder:
    """This plugin files the lines that each test runs under the test's cost and id."""

    def __init__(self):
        self.tracer = coverage.Coverage(include=[f"{folder}/*" for folder in LOGIC], config_file=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.tracer.switch_context(item.nodeid)
        began = time.process_time()
        yield
        with Path("seconds").open("a") as seconds:
            print(time.process_time() - began, item.nodeid, file=seconds)
        return True


def record():
    recorder = Recorder()
    with recorder.tracer.collect():
        failed = pytest.main(["-q", "--disable-warnings", "-m", MARKED, *TESTS], [recorder])
    recorder.tracer.save()
    return failed


class Trial:
    """This plugin runs some tests in the order given, and ends one that a mutant has sent into an endless loop."""

    def __init__(self, tests, seconds):
        self.tests, self.seconds = tests, seconds

    def pytest_collection_modifyitems(self, items):
        by_id = {item.nodeid: item for item in items}
        items[:] = [by_id[test] for test in self.tests if test in by_id]

    def pytest_runtest_setup(self, item):
        Path("last test").write_text(item.nodeid)
        signal.setitimer(signal.ITIMER_PROF, 10 + 3 * self.seconds[item.nodeid])

    def run(self):
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
        signal.setitimer(signal.ITIMER_PROF, 60)
        sys.stdout = sys.stderr = io.StringIO()
        files = dict.fromkeys(test.partition("::")[0] for test in self.tests)
        return pytest.main(["-x", "--tb=no", "-m", "", "-p", "no:cacheprovider", *files], [self])


def annotations(tree):
    found = (getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns"))
    # An action's parameters are read from their annotations, so a call in one, such as a range, is behaviour.
    plain = (each for each in found if each and not any(isinstance(part, ast.Call) for part in ast.walk(each)))
    return [((each.lineno, each.col_offset), (each.end_lineno, each.end_col_offset)) for each in plain]


def every_mutant():
    """Yield the file, line, operator and occurrence of each mutant that is outside a type annotation."""
    kinds = (plugins.get_operator(name) for name in sorted(plugins.operator_names()))
    operators = [kind() for kind in kinds if not kind.arguments()]
    for path in sorted(path for folder in LOGIC for path in Path(folder).rglob("*.py")):
        source = path.read_text()
        skipped = annotations(ast.parse(source))
        nodes = [node for node in ast_nodes(get_ast(source)) if node.type not in ("name", "string", "newline")]
        for operator in operators:
            places = (start for node in nodes for start, _ in operator.mutation_positions(node))
            for occurrence, place in enumerate(places):
                if not any(start <= place < end for start, end in skipped):
                    yield path, place[0], operator, occurrence


def tests_reaching(path, line, traced, seconds):
    """Return the tests that run the statement on this line, starting with cheap ones that run rare lines nearby."""
    by_line = {number: set(tests) - {""} for number, tests in traced.contexts_by_lineno(str(path.resolve())).items()}
    statements = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.stmt)]
    around = [
        range(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))), node.end_lineno + 1)
        for node in statements
    ]
    statement = min((lines for lines in around if line in lines), key=len)
    reaching = running = {test for number in statement for test in by_line.get(number, ())}
    decorators = (each for node in statements for each in getattr(node, "decorator_list", ()))
    in_a_decorator = any(each.lineno <= line <= each.end_lineno for each in decorators)
    if in_a_decorator or (not running and by_line.keys() & statement):
        # It runs on import, so any test of the same mechanic may depend on it.
        files = (str(each.resolve()) for each in path.parent.glob("*.py"))
        reaching = {test for file in files for tests in traced.contexts_by_lineno(file).values() for test in tests}
    interest = defaultdict(lambda: 1e-6)
    for number, tests in by_line.items():
        for test in tests:
            interest[test] += 1 / len(tests) / (5 + abs(number - line))
    nearest = sorted(
        reaching - {""}, key=lambda test: (test not in running, (1 + seconds[test]) / interest[test], test)
    )
    return [*(test for test in seconds if test.startswith(DECLARATIONS)), *nearest]


def judge(sample, patience):
    """Give each mutant up to `patience` seconds of tests, print the survivors, and count each fate."""
    traced = coverage.CoverageData()
    traced.read()
    costs = (line.split(" ", 1) for line in Path("seconds").read_text().splitlines())
    seconds = {test: float(cost) for cost, test in costs}
    fates = Counter()
    for number, (path, line, operator, occurrence) in enumerate(sample, 1):
        source, reaching = path.read_text(), tests_reaching(path, line, traced, seconds)
        spent = itertools.accumulate(map(seconds.get, reaching))
        tests = [test for test, so_far in zip(reaching, spent, strict=True) if so_far <= patience]
        mutant = mutate_code(source, operator, occurrence)
        path.write_text(mutant)
        compileall.compile_file(path, force=True, quiet=2)
        Path("last test").write_text("start-up")
        survived = all(in_a_fork(Trial(some, seconds).run) for some in (tests[:FIRST_FEW], tests[FIRST_FEW:]) if some)
        path.write_text(source)
        compileall.compile_file(path, force=True, quiet=2)
        fate = "survived" if survived else "killed"
        fates[fate] += 1
        print(
            f"{number}. {fate}: {path}:{line}, {type(operator).__name__}, against {len(tests)} of {len(reaching)} tests"
        )
        if survived:
            print(*list(difflib.unified_diff(source.split("\n"), mutant.split("\n"), n=2))[3:], sep="\n", flush=True)
        else:
            print(f"  by {Path('last test').read_text()}", flush=True)
    return fates


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--patience", type=float, required=True, help="the most seconds of tests for one mutant")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(".", copy, ignore=shutil.ignore_patterns(".*", "*.db*"), dirs_exist_ok=True)
        os.chdir(copy)
        sys.path.insert(0, copy)
        for module in SLOW_TO_IMPORT:
            importlib.import_module(module)
        if not in_a_fork(record):
            sys.exit("The tests must pass before anything is mutated.")
        mutants = list(every_mutant())
        fates = judge(random.Random(options.seed).sample(mutants, options.count), options.patience)
    print(f"Of {len(mutants)} mutants, seed {options.seed} drew {options.count}.")
    print(f"{fates['killed']} were killed, and {fates['survived']} survived.")


if __name__ == "__main__":
    main()
