"""What a random sample of the unread citations says about them all. `scipy.stats` is too heavy for a page."""

from bisect import bisect_left
from math import exp, lgamma


def most_relevant(population: int, sample: int, hits: int, confidence: float) -> int:
    """The exact (hypergeometric) upper bound on the relevant citations in the population, the hits among them."""

    def ruled_out(relevant: int) -> bool:
        others = population - relevant
        samples = _log_choose(population, sample)
        as_few = range(max(0, sample - others), hits + 1)
        chance = sum(exp(_log_choose(relevant, k) + _log_choose(others, sample - k) - samples) for k in as_few)
        return chance < 1 - confidence

    # The larger a count, the surer it is ruled out, so bisection finds how many of these are still plausible.
    larger_counts = range(hits + 1, population - sample + hits + 1)
    return hits + bisect_left(larger_counts, True, key=ruled_out)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
