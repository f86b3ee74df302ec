"""The table of our times against the best peer's, on any processor."""

from collections.abc import Callable
from typing import Any

from cases import Case, Fetch
from race import Run, Times, figure, mean_ratio, print_head, print_row, race, ratio

# Each contender, with "ours" first, has any number of ways to do a job. Its fastest counts.
Contenders = Callable[[Case], dict[str, list[Run]]]
Wait = Callable[[Any], Any]


def measure(
    case: Case, ways: dict[str, list[Run]], xp: Any, wait: Wait, fetch: Fetch | None
) -> Times:
    runs = {f"{name} {k + 1}": run for name in ways for k, run in enumerate(ways[name])}
    case.check(xp, runs, fetch)
    seconds = race(runs, wait, batch=0.01, rounds=7)
    times = {
        name: min(seconds[f"{name} {k + 1}"] for k in range(len(ways[name])))
        for name in ways
        if ways[name]
    }
    peers = [time for name, time in times.items() if name != "ours"]
    return times | ({"Best": min(peers)} if peers else {})


def standings(
    cases: list[Case],
    contenders: Contenders,
    peers: list[str],
    xp: Any,
    wait: Wait = lambda result: None,
    fetch: Fetch | None = None,
) -> dict[str, Times]:
    columns = [*peers, "Best"] if peers else []
    title = "Our time, then the others' as multiples of it." if peers else "Our time."
    print_head(title, ["Workload", "Ours (µs)", *columns])
    rows = {}
    for case in cases:
        times = rows[case.row.title] = measure(case, contenders(case), xp, wait, fetch)
        print_row(case.row.title, figure(times["ours"] * 1e6), *(ratio(times, c) for c in columns))
    if peers:
        means = (
            f"**{mean_ratio(rows.values(), name):.2f}**"
            if any(name in times for times in rows.values())
            else ""
            for name in columns
        )
        print_row("**Geometric mean**", "", *means)
        least = min(rows, key=lambda title: rows[title]["Best"] / rows[title]["ours"])
        share = rows[least]["Best"] / rows[least]["ours"]
        print(f"\nThe least row, at {share:.2g} of the best peer, is: {least}.")
    return rows
