"""Each page, over HTTP and in a browser, on a site of a hundred thousand games and one of a million."""

from functools import partial
from statistics import median

from benchmarks import meter
from benchmarks.features.bench import Bench
from benchmarks.features.report import Findings, Goal, Interface, Reading, Row

PEOPLE = 1000
SITE_SIZE = "1,000 people"
BROWSER_VISITS = 3
SLOWEST = Goal("The slowest pages' median on the larger site", 100, unit=" ms")


def measure(bench: Bench) -> Findings:
    usual, tenfold = _costs(bench, PEOPLE), _costs(bench, 10 * PEOPLE)
    rows = [Row(*key, SITE_SIZE, cost, tenfold[key]) for key, cost in usual.items()]
    yield from rows
    served = sorted((row for row in rows if row.interface != "browser"), key=lambda row: row.tenfold.seconds)
    yield from (Reading(SLOWEST, row.feature, 1000 * row.tenfold.seconds) for row in served[-5:])


def _costs(bench: Bench, people: int) -> dict[tuple[str, Interface], meter.Cost]:
    """The first address of each page only warms up. The browser waits for the page's `load`."""
    costs: dict[tuple[str, Interface], meter.Cost] = {}
    with bench.site(people) as site, site.browser() as page:
        for name, (first, *addresses) in site.pages["pages"].items():
            site.get(first)
            interface: Interface = "HTTP API" if first.startswith("/api/") else "HTTP"
            costs[name, interface] = _median([site.serving(partial(site.get, each)) for each in addresses])
            if interface == "HTTP":
                page.goto(first)
                visits = [site.serving(partial(page.goto, each)) for each in addresses[:BROWSER_VISITS]]
                costs[name, "browser"] = _median(visits)
                page.goto("about:blank")
    return costs


def _median(costs: list[meter.Cost]) -> meter.Cost:
    return meter.Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
