"""The sentences on the order in which records were presented."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from screening.rules.wording import counted, listed

_AT_RANDOM = "in random order"
_THEN = "for up to half the records, followed by the predictions of support vector machines"
_ORDERS = {
    "default": "in order of predicted relevance, by active learning with support vector machines",
    "pal": f"by Patient Active Learning {_THEN} trained with aggressive undersampling",
    "pal-random": f"by Patient Active Learning {_THEN} trained with random undersampling",
    "simple": f"by uncertainty sampling {_THEN}",
    "random": "by the predictions of support vector machines trained on the first half of the records",
}
_STARTS_AT_RANDOM = ("pal", "pal-random")  # their random draws are part of the method


class Model(NamedTuple):
    """The settings of a retraining, as they were at the time."""

    strategy: str
    seed: int
    batch_size: int
    version: str  # Siftwell's
    links: bool = False  # whether it knew what each record cites
    language_model: bool = False  # whether one shaped its order


class Presented(NamedTuple):
    """Records that came before a reviewer in one way."""

    size: int
    ranked: bool  # as against drawn at random
    model: Model | None  # None if they were drawn before any model had been trained


def ranked(presented: Sequence[Presented]) -> list[tuple[int, Model]]:
    """How many records each model chose by ranking them."""
    return [(each.size, each.model) for each in presented if each.ranked and each.model]


def sentences(presented: Sequence[Presented]) -> Iterator[str]:
    """`presented` is in the order of reading."""
    sizes: Counter[str] = Counter()
    for each in presented:
        sizes[_order(each)] += each.size
    if not sizes:
        return
    if len(sizes) == 1:
        orders = [_cited(order) for order in sizes]
        yield f"Titles and abstracts were presented {orders[0]}."
    else:
        orders = [f"{counted(size, 'record')} {_cited(order)}" for order, size in sizes.items()]
        yield f"Titles and abstracts were presented as follows: {'; '.join(orders)}."

    # The classifiers of the random order are trained once, when half the records are read.
    retrained = [model for _, model in ranked(presented) if model.strategy != "random"]
    if retrained:
        yield f"The classifiers were retrained after every {_votes([model.batch_size for model in retrained])}."
    with_links = sum(size for size, model in ranked(presented) if model.links)
    if with_links:
        yield f"For {counted(with_links, 'record')}, the ranking also used citation links from OpenAlex."
    advised = sum(size for size, model in ranked(presented) if model.language_model)
    if advised:
        yield (
            f"For {counted(advised, 'record')}, the ranking also used a language model's answers, weighted by how well "
            "they predicted our decisions, so the records that it would have kept tended to come first."
        )
    seeds = list(dict.fromkeys(str(each.model.seed) for each in presented if each.model))
    if len(seeds) == 1:
        yield f"The random seed was {seeds[0]}."
    elif seeds:
        yield f"The random seeds were {listed(seeds)}."


def _order(group: Presented) -> str:
    if group.model and (group.ranked or group.model.strategy in _STARTS_AT_RANDOM):
        return _ORDERS[group.model.strategy]
    return _AT_RANDOM


def _cited(order: str) -> str:
    return order if order == _AT_RANDOM else order + " [{wallace}]"


def _votes(batch_sizes: Sequence[int]) -> str:
    distinct = list(dict.fromkeys(batch_sizes))
    if distinct == [1]:
        return "vote"
    return f"{listed([f'{size:,}' for size in distinct], 'or')} votes"
