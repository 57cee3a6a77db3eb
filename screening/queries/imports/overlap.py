"""What each source database brought, and what it shares with the others. Only settled outcomes count."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from screening.models import Project, Source, Stage
from screening.queries import pool, remembered
from screening.queries.imports import search_runs
from screening.rules.consensus import State

Outcome = tuple[str, str]  # a citation's states at the two stages


@dataclass
class Database:
    name: str
    records: int = 0
    citations: int = 0  # without its own duplicates
    only_here: int = 0
    included: int = 0  # on title and abstract
    included_only_here: int = 0
    included_finally: int = 0
    shared: Counter[str] = field(default_factory=Counter)  # citations that each other database also found


@remembered.until_the_review_changes
def databases(project: Project) -> list[Database]:
    """Largest first. Imports that name the same database count as one."""
    by_name: dict[str, Database] = {}
    of_source: dict[int, Database] = {}
    for source in project.sources.filter(status=Source.Status.DONE).only("name", "database").order_by("id"):
        of_source[source.pk] = by_name.setdefault(str(source).casefold(), Database(str(source)))

    # First count each citation under the import of its main copy alone.
    groups: Counter[tuple[frozenset[int], Outcome]] = Counter()  # citations, by the imports that held them
    for abstract, source_id, fulltext, size in pool.groups(project):
        if source_id not in of_source:  # it has only just finished
            continue
        of_source[source_id].records += size
        if abstract != State.DUPLICATE:
            groups[frozenset([source_id]), (abstract, fulltext)] += size
    for source_id, size in search_runs.repeats(project).duplicates.items():
        of_source[source_id].records -= size

    # Then move each citation that has duplicates to the group of all the imports that held a copy.
    sources_of_copies: dict[tuple[int, int, Outcome], set[int]] = defaultdict(set)
    duplicates = pool.at_stage(project, Stage.ABSTRACT, State.DUPLICATE)
    duplicates = duplicates.filter(source__in=list(of_source), duplicate_of__source__in=list(of_source))
    of_main_copy = (f"duplicate_of__{name}" for name in ("id", "source", "abstract_state", "fulltext_state"))
    for source_id, main_copy, main_source, abstract, fulltext in duplicates.values_list("source", *of_main_copy):
        sources_of_copies[main_copy, main_source, (abstract, fulltext)].add(source_id)
    for (_, main_source, outcome), source_ids in sources_of_copies.items():
        groups[frozenset([main_source]), outcome] -= 1
        groups[frozenset([main_source, *source_ids]), outcome] += 1

    for (imports, outcome), size in groups.items():
        _credit({of_source[pk].name: of_source[pk] for pk in imports}, outcome, size)
    return sorted(by_name.values(), key=lambda database: -database.records)


def _credit(finders: dict[str, Database], outcome: Outcome, size: int) -> None:
    """Count `size` citations with this outcome for each of the databases that found them."""
    abstract, fulltext = outcome
    alone = len(finders) == 1
    for name, database in finders.items():
        database.citations += size
        database.shared.update(dict.fromkeys(finders.keys() - {name}, size))
        if alone:
            database.only_here += size
        if abstract != State.INCLUDED:
            continue
        database.included += size
        if alone:
            database.included_only_here += size
        if fulltext == State.INCLUDED:
            database.included_finally += size
