"""`scribe history` reads a clone that somebody else made, whatever its names, messages and configuration are."""

import json
import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from bot.cli import app

pytestmark = pytest.mark.skipif(not shutil.which("git") or not shutil.which("touch"), reason="It needs git and touch")


def git(folder, *words):
    identity = "-c", "user.name=Wren", "-c", "user.email=wren@example.org", "-c", "commit.gpgsign=false"
    subprocess.run(["git", "-C", folder, *identity, *words], check=True, capture_output=True)


def commit(file, hour, subject="Amend"):
    file.write_text(f"101. Tea is served at {hour}.\n102. Cake follows tea.\n")
    git(file.parent, "add", "--all")
    git(file.parent, "commit", "-m", subject)


def history(file):
    return CliRunner().invoke(app, ["history", str(file)])


def teatimes(file):
    return [each["text"].split()[-1] for each in json.loads(history(file).stdout)["versions"] if each["rule"] == "r1"]


@pytest.fixture
def clone(tmp_path):
    git(tmp_path, "init", "-b", "main", "clone")
    (tmp_path / "clone/law").mkdir()
    return tmp_path / "clone"


@pytest.mark.parametrize("name", ["--output=x.md", "[ab].md", "règles $(touch x).md"])
def test_a_files_name_and_a_commits_subject_are_only_text(clone, name):
    commit(clone / "law" / name, "four", "\x01--output=x")
    commit(clone / "law/a.md", "noon, in another file that a pattern might match")
    commit(clone / "law" / name, "five")
    assert teatimes(clone / "law" / name) == ["four.", "five."]


def test_a_clones_configuration_runs_nothing_and_hides_no_commit(clone, tmp_path):
    (clone / ".gitattributes").write_text("*.md diff=ours merge=ours\n")
    commit(file := clone / "law/rules.md", "four")
    git(clone, "switch", "-c", "side")
    commit(file, "five")
    git(clone, "switch", "main")
    commit(file, "six")
    git(clone, "merge", "-X", "theirs", "side")
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.ours.textconv", "merge.ours.driver"):
        git(clone, "config", key, f"touch '{tmp_path / 'ran'}'; true")
    for setting in ("log.diffMerges=remerge", "log.showRoot=false", "diff.relative=true", "color.ui=always"):
        git(clone, "config", *setting.split("="))
    assert teatimes(file) == ["four.", "six.", "five."]
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_is_refused_without_fetching(clone, tmp_path):
    commit(file := clone / "law/rules.md", "four")
    git(clone, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", "--no-checkout", clone.as_uri(), "partial")
    git(tmp_path / "partial", "config", "remote.origin.uploadpack", f"touch '{tmp_path / 'ran'}'; git-upload-pack")
    shutil.copytree(file.parent, tmp_path / "partial/law")
    result = history(tmp_path / "partial/law/rules.md")
    assert (result.exit_code, "git says" in result.stderr, (tmp_path / "ran").exists()) == (1, True, False)


def test_a_commit_that_may_be_misread_is_named(clone):
    commit(file := clone / "law/rules.md", "four")
    commit(file, "four.\n\n103.\n\n104. Nobody is late")
    assert "the file may be misread. Line 3: rule 103 has no text" in history(file).stderr
