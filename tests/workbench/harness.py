"""Starts `duelsim serve` in a folder of its own, and drives its page in headless Chromium."""

import http.client
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("DUELSIM", str(ROOT / "target/release/duelsim"))
PATIENCE = 60

expect.set_options(timeout=PATIENCE * 1000)

PALLADIUM = """\
# My game. This comment must outlast every edit.
title = "Three styles"
system = "palladium"
levels = [3, 4]   # where it matters
duels = 20_000

[fighters]
Basic = { style = "basic" }
Expert = { style = "expert" }   # the yardstick
Assassin = { style = "assassin" }
"""

POOL = """\
system = "blocking-pool"
levels = [2, 3]
duels = 10_000

[defaults]
feats = ["combat-martial-arts"]

[fighters.Careful]
tactic = "careful"

# He swings at anything.
[fighters.Wild]
tactic = ["haymaker"]

[tactics]
careful = ["hook if safe", "jab"]
"""


class Server:
    def __init__(self, folder: Path, *arguments: str) -> None:
        command = [PROGRAM, "serve", *arguments, "--port", "0", "--no-open"]
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")

    def stop(self) -> None:
        with self.process:
            self.process.kill()

    def request(self, path: str, body: bytes | None = None, **headers: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET" if body is None else "POST", path, body, {"Connection": "close", **headers})
        return connection.getresponse()

    def messages(self, request: str, /, **asked: Any) -> Iterator[Any]:
        with self.request(f"/{self.token}/api/{request}", json.dumps(asked).encode()) as response:
            assert response.status == 200, response.read()
            yield from map(json.loads, response)

    def ask(self, request: str, /, **asked: Any) -> Any:
        """The last thing that the server says."""
        return list(self.messages(request, **asked))[-1]

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def chromium() -> str:
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert found, "found no Chromium on PATH"
    return found


class Case(unittest.TestCase):
    """A test that fails on any error of the page's script, and on any request to another server."""

    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(executable_path=chromium())

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "game"
        self.folder.mkdir()
        self.file = self.folder / "game.toml"
        self.faults: list[str] = []

    def tearDown(self) -> None:
        self.assertEqual(self.faults, [])

    def serve(self, *arguments: str) -> Server:
        self.server = Server(self.folder, *arguments)
        self.addCleanup(self.server.stop)
        return self.server

    def visit(self) -> Page:
        page = self.page = self.browser.new_page(viewport={"width": 1400, "height": 900})
        self.addCleanup(page.close)
        own = (f"http://127.0.0.1:{self.server.port}/", "blob:")
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("console", lambda it: self.faults.append(it.text) if "Content Security" in it.text else None)
        page.on("request", lambda it: None if it.url.startswith(own) else self.faults.append(it.url))
        page.on("dialog", lambda it: it.accept() if it.type == "beforeunload" else self.faults.append(it.message))
        page.goto(self.server.address)
        return page

    def start(self, text: str) -> Page:
        self.file.write_text(text)
        self.serve(self.file.name)
        self.visit()
        self.final()
        return self.page

    def status(self, kind: str) -> None:
        expect(self.page.locator(".results")).to_have_attribute("data-status", kind)

    def final(self) -> None:
        self.status("final")

    def tab(self, name: str) -> None:
        self.page.get_by_role("tab", name=name).first.click()

    def click(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def field(self, path: str) -> Locator:
        return self.page.locator(f"[data-path='{path}']").first

    def enter(self, path: str, value: str) -> None:
        self.field(path).fill(value)
        self.field(path).press("Enter")
        self.final()

    def create(self, button: str, name: str) -> None:
        self.click(button)
        self.page.get_by_label("Name", exact=True).fill(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("dialog")).to_have_count(0)

    def source(self) -> Locator:
        self.tab("Text")
        return self.page.get_by_label("The scenario's text")

    def save(self) -> str:
        self.page.keyboard.press("Control+s")
        expect(self.page.locator(".file")).to_have_text(f"{self.file.name} · saved")
        return self.file.read_text()

    def score(self, name: str) -> float:
        self.final()
        return float(self.page.locator(".standing", has_text=name).first.locator(".score").inner_text().rstrip("%"))

    def export(self, kind: str) -> str:
        self.click("Export")
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=kind).click()
        self.page.keyboard.press("Escape")
        return download.value.path().read_text()

    def run_json(self) -> str:
        command = [PROGRAM, "run", self.file.name, "--json", "--no-report"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True).stdout
