"""Opens reports in headless Chromium, at desktop and phone width.

Fails on a console error, a network request, sideways scrolling, or chart text that is cut off or overlaps.

    python tests/reports/browser.py [--screenshots DIR] [FOLDER ...]
"""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, Route, ViewportSize, sync_playwright

SCREENS: dict[str, ViewportSize] = {
    "desktop": {"width": 1280, "height": 900},
    "phone": {"width": 360, "height": 740},
}

LAYOUT_FAULTS = """() => {
    document.querySelectorAll("details").forEach(fold => { fold.open = true; });
    const faults = [];
    const page = document.documentElement;
    if (page.scrollWidth > page.clientWidth) faults.push(`scrolls sideways to ${page.scrollWidth}px`);
    for (const chart of document.querySelectorAll("svg")) {
        const frame = chart.getBoundingClientRect();
        if (frame.width === 0) continue;
        const title = chart.querySelector("title").textContent;
        const texts = [...chart.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
        texts.forEach(([text, box], at) => {
            const beyond = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
            if (beyond > 1) faults.push(`"${title}" cuts off "${text}"`);
            for (const [other, its] of texts.slice(at + 1)) {
                const across = Math.min(box.right, its.right) - Math.max(box.left, its.left);
                const down = Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top);
                if (across > 2 && down > 4) faults.push(`"${title}" has "${text}" over "${other}"`);
            }
        });
    }
    return faults;
}"""


def faults(browser: Browser, report: Path, screen: str, screenshot: Path | None) -> list[str]:
    found: list[str] = []
    address = report.resolve().as_uri()

    def allow_only_the_page(route: Route) -> None:
        if route.request.url == address:
            route.continue_()
        else:
            found.append(f"requests {route.request.url}")
            route.abort()

    page = browser.new_page(viewport=SCREENS[screen], offline=True)
    page.route("**/*", allow_only_the_page)
    page.on("console", lambda message: found.append(f"console: {message.text}") if message.type == "error" else None)
    page.on("pageerror", lambda error: found.append(f"script: {error.message}"))
    page.goto(address)
    if screenshot:
        page.screenshot(path=screenshot, full_page=True)
    found.extend(page.evaluate(LAYOUT_FAULTS))
    page.close()
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, default=[Path("reports")])
    parser.add_argument("--screenshots", type=Path, help="a folder for a picture of each page")
    arguments = parser.parse_args()
    reports = sorted(report for folder in arguments.folders for report in folder.rglob("index.html"))
    if not reports:
        parser.error("found no index.html: run a scenario first")
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        parser.error("found no Chromium on PATH")

    count = 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for report in reports:
            for screen in SCREENS:
                screenshot = arguments.screenshots and arguments.screenshots / f"{report.parent.name}-{screen}.png"
                for fault in faults(browser, report, screen, screenshot):
                    print(f"{report} ({screen}): {fault}")
                    count += 1
    print(f"{len(reports)} reports opened, {count} faults")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
