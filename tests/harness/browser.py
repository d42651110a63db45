"""Drives `scribe demo` in Chromium."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
#: Milliseconds.
PATIENCE = 90_000


@contextmanager
def running_demo(*args, scribe=None):
    """Run the demo in a process of its own, and yield its address."""
    command = [scribe or Path(sys.executable).with_name("scribe"), "demo", "--no-browser", *args]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = re.search(r"http://\S+", process.stdout.readline())
            assert found, process.stderr.read()
            yield found[0]
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=30)[1]
    assert not errors


class Visitor:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator("#channel-message-list")

    def sees(self, words):
        self.messages.get_by_text(words).last.wait_for()

    def has_on_screen(self, words):
        from playwright.sync_api import expect

        expect(self.messages.get_by_text(words).last).to_be_in_viewport(timeout=PATIENCE)

    def follows(self, link):
        """Click a link and wait for the page to load, since a click returns before the styles and scripts are in."""
        link.click()
        self.page.wait_for_load_state("load")

    def becomes(self, name):
        """View the demo as this person, and return their id. The picker can be blank for a while afterwards."""
        (user_id,) = self.page.locator("#viewer-picker").select_option(label=name)
        self.page.wait_for_timeout(500)
        return user_id

    def opens(self, place):
        """Open the channel, thread or DMs whose name has these words."""
        button = self.page.locator("#places").get_by_role("button", name=place).first
        button.click()
        button.and_(self.page.locator("[aria-current=true]")).wait_for()

    def presses(self, label):
        self.page.wait_for_timeout(400)
        self.messages.get_by_role("button", name=label, exact=True).last.click()

    def types(self, command, *options, **typed):
        self.page.wait_for_timeout(400)
        self.page.locator("#channel-composer-input").fill(f"/{command}")
        self.page.locator("#command-picker-listbox").get_by_text(f"/{command}", exact=True).click()
        for value in options:
            self.page.locator("[role=combobox]:focus").press_sequentially(value, delay=50)
            self.page.locator("#command-suggestion-listbox [role=option]").first.click()
        for name, value in typed.items():
            self.page.locator(f".command-option-input[data-option={name}]").fill(value)
        self.page.get_by_role("button", name=re.compile("^(Send|Run)")).last.click()

    def picks(self, label):
        """Pick an option from the newest menu."""
        self.page.wait_for_timeout(400)
        self.messages.get_by_role("combobox").last.click()
        self.page.get_by_role("option", name=re.compile(f"^{re.escape(label)}")).first.click()

    def fills_in(self, **fields):
        form = self.page.locator("#modal-root")
        for label, value in fields.items():
            form.get_by_role("textbox", name=re.compile(f"^{label}")).fill(value)
        form.get_by_role("button", name="Submit").click()


@contextmanager
def visiting(url, width=1000, height=1000):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        page.goto(url)
        yield Visitor(page)
        browser.close()
