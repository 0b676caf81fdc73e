"""The looks of a pairwise study: each method fills the same slots around the same items, by the same search."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from modiste.arrays import Integers
from modiste.errors import InputError, NoLookError, NotLearnedError, about
from modiste.evaluation.contenders import METHODS, WITHOUT_LIKES, Contenders
from modiste.evaluation.protocol import Completer
from modiste.language.garments import general_type
from modiste.outfits.history import History
from modiste.outfits.lessons import Shelf
from modiste.outfits.slots import BY_TYPE, Planner, is_whole
from modiste.outfits.wishes import Granter
from modiste.progress import Progress
from modiste.records import Verdict
from modiste.search.tuned import Tuned
from modiste.store.catalogue import position_of
from modiste.store.outfits import StoredOutfit, read_outfits
from modiste.studies.pairwise import Looks, check_size

ORIGINAL = "original"
ARMS = (*METHODS, WITHOUT_LIKES, ORIGINAL)
MOST_PIECES = 7
REVISIONS = 2


class Setting(NamedTuple):
    item: int
    pools: Sequence[Integers]
    original: Sequence[int]


def study_looks(
    shelf: Shelf, tuned: Tuned, methods: Sequence[str], around: Sequence[str], count: int, seed: int, progress: Progress
) -> Looks:
    """Outfits that are shown as originals are withheld from every method, which learns again without them."""
    catalogue, random = shelf.catalogue, np.random.default_rng(seed)
    find = partial(position_of, shelf.folder, catalogue)
    with shelf.folder.reading() as db:
        stored = read_outfits(db)
    planner = Planner(catalogue, shelf.blend(None).habits, Granter(tuned, find))
    originals = _originals(stored, planner)
    arms = _checked(methods or _usual_arms(shelf, stored, len(originals)))
    if count < 1:
        raise InputError(f"A study needs at least 1 item, not {count}.", "count")
    check_size(len(around) or count, len(arms))
    with about("around"):
        named = list(dict.fromkeys(map(find, around)))
    if ORIGINAL in arms:
        settings = _from_originals(planner, originals, named, min(count, len(originals) // 2), random)
    else:
        settings = _from_plans(planner, named, count, random)
    withheld = {frozenset(catalogue.ids[list(setting.original)]) for setting in settings}
    history = History.of([entry for entry in stored if frozenset(entry.outfit.items) not in withheld], catalogue)
    contenders = Contenders(shelf, history, ORIGINAL in arms, seed, progress)

    looks: dict[int, dict[str, Sequence[int]]] = {setting.item: {} for setting in settings}
    for done, arm in enumerate(arms):
        progress("Composing for each method", done, len(arms))
        try:
            complete = None if arm == ORIGINAL else contenders.completer(arm)
        except NotLearnedError as error:
            raise NotLearnedError(f"{arm} cannot take part. {error}", "methods") from error
        for setting in settings:
            looks[setting.item][arm] = _best(complete, setting) if complete else setting.original
    progress("Composing for each method", len(arms), len(arms))
    return looks


def _usual_arms(shelf: Shelf, stored: Sequence[StoredOutfit], originals: int) -> list[str]:
    """The paper's five, as far as the library allows, and the default method."""
    if originals < 4:
        return ["random", "cosine", "default"]
    has_likes = len({entry.outfit.likes or 0 for entry in stored}) > 1
    papers = [*[WITHOUT_LIKES] * has_likes, "paper"] if shelf.path("paper").exists() else []
    return ["autoencoder", "unpartitioned", *papers, "default", ORIGINAL]


def _checked(methods: Sequence[str]) -> list[str]:
    arms = list(dict.fromkeys(method.casefold() for method in methods))
    if len(arms) < 2 or not set(arms) <= set(ARMS):
        raise InputError(f"A study compares two or more of {', '.join(ARMS)}.", "methods")
    return arms


def _originals(stored: Sequence[StoredOutfit], planner: Planner) -> list[list[int]]:
    """The stored outfits that are whole looks of available items, with no slot filled twice."""
    catalogue, found = planner.catalogue, set[tuple[int, ...]]()
    for entry in stored:
        rows = [catalogue.positions.get(id, -1) for id in entry.outfit.items]
        usable = entry.outfit.verdict is not Verdict.REJECTED and len(rows) <= MOST_PIECES and -1 not in rows
        worn = (
            [category for category in catalogue.categories[rows].tolist() if category not in BY_TYPE] if usable else []
        )
        if is_whole(set(worn)) and len(set(worn)) == len(worn) and planner.available[rows].all():
            found.add(tuple(rows))
    return list(map(list, sorted(found)))


def _from_originals(
    planner: Planner, originals: list[list[int]], named: list[int], count: int, random: np.random.Generator
) -> list[Setting]:
    holding, used = defaultdict[int, list[int]](list), set[int]()
    for number in random.permutation(len(originals)).tolist():
        for item in originals[number]:
            holding[item].append(number)

    def setting(item: int) -> Setting | None:
        for number in (number for number in holding[item] if number not in used):
            with suppress(NoLookError):
                wearer = planner.wearers(originals[number])[0]
                kinds = [planner.slot_of(piece) for piece in originals[number] if piece != item]
                slots = [kind if kind.category in BY_TYPE else general_type(kind.category) for kind in kinds]
                pools = [random.permutation(planner.pool(slot, wearer)) for slot in slots]
                used.add(number)
                return Setting(item, pools, originals[number])
        if named:
            raise InputError(
                f"{planner.catalogue.ids[item]} is in no stored whole look that could be its original.", "around"
            )
        return None

    items = named or _balanced(planner, np.array(sorted(holding), np.intp), random)
    if not (found := list(islice(filter(None, map(setting, items)), len(named) or count))):
        raise InputError(
            "The original arm needs stored outfits that are whole looks, and there are too few.", "methods"
        )
    return found


def _from_plans(planner: Planner, named: list[int], count: int, random: np.random.Generator) -> list[Setting]:
    def setting(item: int) -> Setting | None:
        try:
            plan = (plans := planner.plans([item]))[random.integers(len(plans))]
        except NoLookError:
            if named:
                raise
            return None
        return Setting(item, [random.permutation(pool) for pool in (*plan.needed, *plan.usual)], ())

    items = named or _balanced(planner, np.flatnonzero(planner.available), random)
    if not (found := list(islice(filter(None, map(setting, items)), len(named) or count))):
        raise NoLookError("No look can be made of this library's items.")
    return found


def _balanced(planner: Planner, items: Integers, random: np.random.Generator) -> list[int]:
    """Shuffled, with the categories taking turns. Jewellery and the like are too small to build a look around."""
    categories = planner.catalogue.categories[items]
    groups = [
        random.permutation(items[categories == own]).tolist() for own in np.unique(categories) if own not in BY_TYPE
    ]
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]


def _best(complete: Completer, setting: Setting) -> list[int]:
    """Fill the slots in turn, then choose each again. Pools are shuffled, so ties fall at random."""
    chosen: dict[int, int] = {}
    for slot, pool in list(enumerate(setting.pools)) * (1 + REVISIONS):
        rest = [setting.item, *(item for other, item in chosen.items() if other != slot)]
        if len(free := pool[~np.isin(pool, rest)]):
            chosen[slot] = int(free[complete(rest, free).argmax()])
    return [setting.item, *chosen.values()]
