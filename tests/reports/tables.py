"""Reads reports' CSV and Parquet tables back with polars, and compares them with each other and with result.json.

python tests/reports/tables.py [FOLDER ...]
"""

import json
import sys
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

PAIRING = ["a", "b", "level_a", "level_b"]


def check_formats_agree(parquet: Path) -> None:
    stored = pl.read_parquet(parquet)
    written = pl.read_csv(parquet.with_suffix(".csv"), schema=stored.schema)
    assert_frame_equal(written.drop(pl.selectors.string()), stored.drop(pl.selectors.string()), check_exact=True)
    for column in stored.select(pl.selectors.string()).columns:
        for text, cell in set(zip(stored[column], written[column], strict=True)):
            is_formula = cell and cell.lstrip().startswith(("=", "+", "-", "@")) and not cell[1:].isdigit()
            assert not is_formula, f"{parquet}: the CSV cell {cell!r} is a formula"
            # CSV spells hidden characters out, and puts an apostrophe before a formula.
            if text and text.isprintable():
                assert cell in (text, f"'{text}"), f"{parquet}: {text!r} is {cell!r} in the CSV"


def check_against_result(folder: Path) -> None:
    result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
    matchups = pl.read_parquet(folder / "matchups.parquet")
    for row, stored in zip(matchups.iter_rows(named=True), result["matchups"], strict=True):
        for figure in ("win_a", "score_a"):
            stored[f"{figure}_low"], stored[f"{figure}_high"] = stored[f"{figure}_ci"]
        assert row == {column: stored.get(column) for column in row}, f"{folder}: {row} is not in result.json"

    # The other tables are derived, and must add up to the same scores.
    wins = pl.read_parquet(folder / "endings.parquet").unique([*PAIRING, "first", "winner", "cause", "in_first_turn"])
    wins = wins.group_by(PAIRING).agg(win_a=pl.col("share").filter(pl.col("winner") == "a").sum())
    expected = matchups.select(*PAIRING, "win_a").unique()
    assert_frame_equal(wins, expected, check_row_order=False, rel_tol=0, abs_tol=1e-9)
    for side in pl.read_parquet(folder / "sides.parquet").iter_rows(named=True):
        stored = result["matchups"][side["matchup"]]
        score = stored["score_a"] if side["fighter"] == stored["a"] else 1 - stored["score_a"]
        won = sum(share for column, share in side.items() if column.startswith("win_by_"))
        assert max(abs(side["score"] - score), abs(won + side["draw"] / 2 - score)) < 1e-9, f"{folder}: {side}"


def main() -> None:
    folders = [Path(name) for name in sys.argv[1:] or ["reports"]]
    tables = sorted(table for folder in folders for table in folder.rglob("*.parquet"))
    balance_reports = [table.parent for table in tables if table.stem == "sides"]
    if not balance_reports:
        sys.exit("found no report with tables: run a scenario first")
    for table in tables:
        check_formats_agree(table)
    for folder in balance_reports:
        check_against_result(folder)
    print(f"{len(tables)} tables agree with their CSV, and {len(balance_reports)} reports with their result.json")


if __name__ == "__main__":
    main()
