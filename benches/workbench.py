"""How soon the workbench answers an edit, and whether its memory stays level.

`python3 benches/workbench.py [latency] [memory]` after `cargo build --release`; with no word, both. It needs Linux,
Chromium, and the packages of `tests/reports/requirements.txt`.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/workbench"))
from harness import PROGRAM, ROOT, Server, chromium

SCENARIO = "styles.toml"
TIMED_EDITS = 15
EDITS = 1000

# From the event to the frame after each picture is in the page, in milliseconds.
TIME_AN_EDIT = """([path, value]) => new Promise(done => {
    const [input, results] = [document.querySelector(`[data-path='${path}']`), document.querySelector(".results")];
    const [began, times] = [performance.now(), []];
    const observer = new MutationObserver(() => {
        const status = results.dataset.status;
        if (status === "final") observer.disconnect();
        if (status !== "busy") requestAnimationFrame(() => setTimeout(() => {
            times.push(performance.now() - began);
            if (status === "final") done([times[0], times.at(-1)]);
        }));
    });
    observer.observe(results, { attributeFilter: ["data-status"] });
    input.value = value;
    input.dispatchEvent(new Event("change"));
})"""


def run_seconds(folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run([PROGRAM, "run", SCENARIO], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def latency(server: Server, folder: Path) -> None:
    """In the browser. No value comes twice, so no answer is remembered."""
    run = min(run_seconds(folder) for _ in range(3))
    print(f"`duelsim run` with its report: {run:.2f} s\n")
    print("| edit | first chart | final chart | final, against `run` |\n|---|--:|--:|--:|")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page(viewport={"width": 1440, "height": 900})
        page.goto(server.address)
        page.wait_for_selector("[data-status=final]", timeout=0)
        for name, tab, path in [
            ("one style's row, which changes 42 of 90 matchups", "Styles", "styles.basic.2.parry"),
            ("everyone's S.D.C., which changes all 90", "Fighters", "defaults.sdc"),
        ]:
            page.get_by_role("tab", name=tab).click()
            if tab == "Fighters":
                page.get_by_role("button", name="Everyone").click()
            values = range(21, 21 + TIMED_EDITS) if tab == "Fighters" else [it for it in range(-6, 10) if it != 2]
            times = [page.evaluate(TIME_AN_EDIT, [path, value]) for value in values]
            first, final = (statistics.median(column) / 1000 for column in zip(*times, strict=True))
            print(f"| {name} | {first:.2f} s | {final:.2f} s | {final / run:.1f} times |")


def memory(server: Server, folder: Path) -> None:
    """The server's, over edits that are all new. As in a quick hand's, four of five are dropped at their first chart."""
    baseline = text = (folder / SCENARIO).read_text()
    print("\n| edits | resident memory |\n|--:|--:|")
    for at in range(1, EDITS + 1):
        edits = [
            f"styles.basic.2.parry={at % 10}",
            f"styles.basic.1.roll={at // 10 % 10}",
            f"fighters.Basic.sdc={15 + at // 100}",
        ]
        text = server.ask("edit", text=text, changes=[{"set": edits}])["text"]
        for message in server.messages("live", text=text, baseline=baseline, view="balance", width=760):
            assert "refusal" not in message, message
            if "picture" in message and at % 5:
                break
        if at % 100 == 0:
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            print(f"| {at} | {int(status.split('VmRSS:')[1].split()[0]) / 1000:.0f} MB |", flush=True)


def main() -> None:
    parts = {"latency": latency, "memory": memory}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(ROOT / "scenarios" / SCENARIO, folder)
            server = Server(Path(folder), SCENARIO)
            try:
                parts[name](server, Path(folder))
            finally:
                server.stop()


if __name__ == "__main__":
    main()
