"""Asks Taplo's language server, as an editor would, to complete, explain and check scenarios by duelsim's schema.

Usage: editor.py DUELSIM, with `taplo` on PATH.
"""

import json
import queue
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

PATIENCE = 60  # seconds for one answer
HEAD = "#:schema ./duelsim.schema.json\n"
SCENARIOS = Path(__file__).parent.parent / "scenarios"


class Editor:
    """The least of a client that Taplo needs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.count = 0
        self.inbox: queue.Queue[dict[str, Any]] = queue.Queue()
        pipe = subprocess.PIPE
        self.server = subprocess.Popen(["taplo", "lsp", "stdio"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        threading.Thread(target=self.listen, daemon=True).start()
        # Taplo would fetch its catalogs of schemas for a workspace folder, so it gets none, and settings without them.
        self.ask("initialize", {"capabilities": {}})
        self.send({"method": "initialized", "params": {}})
        while (request := self.receive()).get("method") != "workspace/configuration":
            pass
        self.send({"id": request["id"], "result": [{"schema": {"catalogs": []}}]})

    def listen(self) -> None:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            self.inbox.put(json.loads(self.server.stdout.read(int(header.split(b":")[1]))))

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> dict[str, Any]:
        return self.inbox.get(timeout=PATIENCE)

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.count or "method" in message:
            pass
        return message["result"]

    def at_cursor(self, method: str, text: str) -> Any:
        """Opens a text in which `|` marks the cursor, and asks about that place."""
        before = (HEAD + text).split("|")[0].split("\n")
        uri = (self.folder / f"{self.count}.toml").as_uri()
        document = {"uri": uri, "languageId": "toml", "version": 1, "text": HEAD + text.replace("|", "")}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        while (self.receive().get("params") or {}).get("uri") != uri:
            pass
        position = {"line": len(before) - 1, "character": len(before[-1])}
        return self.ask(f"textDocument/{method}", {"textDocument": {"uri": uri}, "position": position})


def check_help(editor: Editor) -> None:
    palladium, pool = 'system = "palladium"\n', 'system = "blocking-pool"\n'
    for text, wanted in [
        (palladium + "max|\n", "max_rounds"),
        (palladium + "[fighters.A]\nhit|\n", "hit_points"),
        (palladium + "[fighters.A]\nopening = |\n", '"sneak"'),
        (palladium + "[styles.own.3]\nkno|\n", "knockout"),
        (palladium + "[rulings]\nknockout = |\n", '"stuns"'),
        (pool + "[moves.own]\ndra|\n", "drain"),
        (pool + "[[expect]]\nmax_d|\n", "max_drift"),
    ]:
        labels = [item["label"] for item in editor.at_cursor("completion", text) or []]
        assert labels.count(wanted) == 1, f"{text!r} offers {labels}"
    for text, wanted in [
        (palladium + "se|ed = 2\n", "matchup's dice"),
        (palladium + "[fighters.A]\np|s = 18\n", "Physical Strength"),
        (palladium + "[moves.own]\nco|st = 2\n", "attacks that he must have"),
        (pool + "[moves.own]\nco|st = 2\n", "pool that its maker pays"),
        (pool + '[rulings]\npro|voke = "below"\n', "crossing"),
        (pool + "[[expect]]\nm|in = 0.4\n", "must lie within"),
    ]:
        hover = json.dumps(editor.at_cursor("hover", text))
        assert hover.count(wanted) == 1, f"{text!r} is explained as {hover}"


def check_validation(folder: Path) -> None:
    def passes(text: str) -> bool:
        (folder / "lint.toml").write_text(HEAD + text)
        lint = subprocess.run(["taplo", "lint", "lint.toml"], cwd=folder, capture_output=True, check=False)
        return lint.returncode == 0

    for scenario in SCENARIOS.glob("*.toml"):
        assert passes(scenario.read_text()), f"{scenario.name} is marked as wrong"
    for system, keys, is_right in [
        ("palladium", "ps = 18", True),
        ("palladium", "hp = 18", True),
        ("palladium", "bab = 3", False),
        ("palladium", "level = 16", False),
        ("blocking-pool", "level = 16", True),
    ]:
        assert passes(f'system = "{system}"\n[fighters.A]\n{keys}\n') == is_right, f"{system}: {keys}"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "duelsim.schema.json").write_bytes(subprocess.check_output([sys.argv[1], "schema"]))
        editor = Editor(folder)
        try:
            check_help(editor)
        finally:
            editor.server.kill()
        check_validation(folder)
    print("Taplo completes, explains and checks scenarios")


if __name__ == "__main__":
    main()
