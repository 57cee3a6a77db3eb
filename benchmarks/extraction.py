"""Time the pages and exports of extraction and risk of bias, on a large invented review in a temporary SQLite site.

    python -m benchmarks.extraction [--studies 500] [--fields 100] [--repeats 20] [--only PATTERN]

Pages should answer within 300 ms at the 95th percentile, and an export within 10 s. Requests are made by an extractor
through all the middleware but no network. Each page is first asked for once, untimed.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scale_timings import set_up_site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--studies", type=int, default=500)
    parser.add_argument("--fields", type=int, default=100, help="about each study, beside its arms and results")
    parser.add_argument("--repeats", type=int, default=20, help="of each page; an export runs once")
    parser.add_argument("--only", default="", metavar="PATTERN", help="a regular expression for the rows to time")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        set_up_site(Path(folder))
        from benchmarks import extraction_cases

        extraction_cases.run(options)


if __name__ == "__main__":
    main()
