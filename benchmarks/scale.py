"""Time every page, API route and export of a project, and the commands and jobs that go through its data.

    python -m benchmarks.scale REVIEW.csv.gz ... --keep FOLDER [--sizes 5000 50000 500000] [--postgres URL]

Each size is built once in FOLDER (on PostgreSQL, in a database `siftwell_scale_SIZE`), with half as many votes as
citations. Requests are the test suite's list of calls, made by a blind lead through all the middleware. Whatever
changes data is rolled back. On PostgreSQL, CPU time leaves out the database server.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks import scratch
from benchmarks.scale_timings import Timings, p95, set_up_site

GROUPS = ("pages", "changes", "exports", "commands")


def measure(options: argparse.Namespace, size: int) -> Timings:
    """In a process of its own, since Django takes its database once."""
    folder = options.keep.resolve() / f"{'postgres' if options.postgres else 'sqlite'}-{size}"
    built = folder / "ids.json"
    if folder.exists() and not built.exists():
        raise SystemExit(f"{folder} was left half built. Delete it and try again.")
    database = scratch.address if built.exists() else scratch.create_database
    set_up_site(folder, database(options.postgres, f"siftwell_scale_{size}") if options.postgres else "")
    from benchmarks import scale_cases

    if not built.exists():
        scale_cases.build(options.files, size, built)
    return scale_cases.run(options, built)


def show(results: dict[int, Timings]) -> None:
    """Worst first, by the largest size."""
    largest = results[max(results)]
    print(f"{'':80}" + "".join(f"{size:>24,}" for size in results))
    print(f"{'ms':80}" + f"{'p95':>9}{'CPU':>7}{'queries':>8}" * len(results))
    for group, name in sorted(largest, key=lambda case: -p95(largest[case])):
        cells = (
            f"{p95(samples):9.0f}{median(each.cpu for each in samples):7.0f}{samples[-1].queries:8}"
            for samples in (timings[group, name] for timings in results.values())
        )
        print(f"{group:9}{name:71.70}{''.join(cells)}")
    for label, start in (("all pages", ""), ("the library", "GET library"), ("the overview", "GET overview")):
        pooled = [
            [each for (group, name), samples in timings.items() for each in samples if _among(group, name, start)]
            for timings in results.values()
        ]
        if all(pooled):
            print(f"{'p95 of ' + label:80}" + "".join(f"{p95(samples):9.0f}{'':15}" for samples in pooled))


def _among(group: str, name: str, start: str) -> bool:
    return group == "pages" and name.startswith(start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="exports to take text from")
    parser.add_argument("--keep", type=Path, required=True, help="the folder for built data, which later runs reuse")
    parser.add_argument("--sizes", nargs="+", type=int, default=[5000, 50_000, 500_000])
    parser.add_argument("--postgres", metavar="URL", help="a server on loopback to use in place of SQLite")
    parser.add_argument("--groups", nargs="*", choices=GROUPS, default=GROUPS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="a regular expression for the rows to time")
    parser.add_argument("--repeats", type=int, default=5, help="of pages and changes; the rest run once")
    parser.add_argument("--after", choices=["vote", "import"], help="time each request as the first after one of these")
    parser.add_argument("--imported", type=int, default=2000, help="records in the file that is imported")
    options = parser.parse_args()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as process:
        show({size: process.submit(measure, options, size).result() for size in options.sizes})


if __name__ == "__main__":
    main()
