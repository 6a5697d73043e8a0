"""The transfer matrix against Redelmeier's method and the OEIS."""

from collections import Counter

import pytest

import polyenum as pe
from polyenum._counting import transfer
from polyenum._running import Runner
from polyenum._running.kinds import name_of

import published
from published import up_to
from support import every_kind, slow

TRANSFER = {"method": "transfer-matrix"}
REDELMEIER = {"method": "redelmeier"}
every_class = pytest.mark.parametrize("symmetry", published.CLASSES)
high_orders = pytest.mark.parametrize("order", [26, slow(40)])


@pytest.fixture(scope="module")
def finished_sweeps():
    return {}


@pytest.fixture
def shared_sweeps(monkeypatch, finished_sweeps):
    """Every kind and class is made of the same sweeps, so run each once for all the tests."""
    gather, asked = Runner.gather, []

    def gather_once(runner, tasks):
        named = {name_of(task): task for task in tasks}
        asked.extend(named)
        new = {name: task for name, task in named.items() if name not in finished_sweeps}
        finished_sweeps.update(zip(new, gather(runner, list(new.values())), strict=True))
        return [finished_sweeps[name_of(task)] for task in tasks]

    monkeypatch.setattr(Runner, "gather", gather_once)
    return asked


# Pruning depends on the order asked for, so each order is a sweep of its own.
@every_kind
@pytest.mark.parametrize("order", range(1, 18))
def test_the_methods_agree(order, kind):
    classes = pe.tally(order, kind, by="symmetry", **REDELMEIER)
    assert list(pe.tally(order, kind, by="symmetry", **TRANSFER).items()) == list(classes.items())
    assert pe.count(order, kind, **TRANSFER) == classes.total()


@every_kind
@pytest.mark.parametrize(
    "filters",
    [
        *({"symmetry": name} for name in published.CLASSES),
        {"is_chiral": True},
        {"symmetry_order": [2, 8]},
        {"symmetry_order": 4, "is_chiral": False},
        {"symmetry": "full", "is_chiral": True},
    ],
    ids=str,
)
def test_the_methods_agree_under_filters(filters, kind):
    found = pe.counts(13, kind, **filters, **TRANSFER)
    assert found == pe.counts(13, kind, **filters, **REDELMEIER)


@every_kind
def test_the_methods_agree_on_a_tally_by_several_keys(kind):
    by = ("is_chiral", "symmetry_order")
    assert pe.tally(12, kind, by=by, **TRANSFER) == pe.tally(12, kind, by=by, **REDELMEIER)


@pytest.mark.parametrize("order", range(18, 26))
def test_published_count_of_each_order(order):
    assert pe.count(order, **TRANSFER) == published.KINDS["free"][order]


@every_kind
@high_orders
def test_published_kinds(order, kind, shared_sweeps):
    found = pe.counts(order, kind, **TRANSFER)
    assert list(found.items()) == list(up_to(published.KINDS[kind], order).items())
    assert {type(value) for value in found.values()} == {int}
    assert shared_sweeps


@every_class
@high_orders
@pytest.mark.usefixtures("shared_sweeps")
def test_published_classes(order, symmetry):
    found = pe.counts(order, symmetry=symmetry, **TRANSFER)
    assert found == up_to(published.CLASSES[symmetry], order)


@high_orders
@pytest.mark.usefixtures("shared_sweeps")
def test_published_tallies(order):
    classes = Counter({name: terms[order] for name, terms in published.CLASSES.items()})
    assert pe.tally(order, by="symmetry", **TRANSFER) == classes
    assert pe.tally(order, by="is_chiral", **TRANSFER) == {
        False: published.OEIS["A030227"][order],
        True: published.OEIS["A030228"][order],
    }


@pytest.mark.parametrize("workers", [1, 2, 3, 7])
def test_workers_do_not_change_counts(workers):
    assert pe.counts(20, workers=workers, **TRANSFER) == up_to(published.KINDS["free"], 20)


def test_auto_reaches_past_redelmeier():
    assert pe.count(33, symmetry="axis-mirror") == published.CLASSES["axis-mirror"][33]


@pytest.mark.parametrize(
    "call",
    [
        lambda: pe.count(8, is_traversable=True, **TRANSFER),
        lambda: pe.counts(8, family="polycube", **TRANSFER),
        lambda: pe.tally(8, by=("symmetry", "is_traversable"), **TRANSFER),
    ],
)
def test_a_request_that_it_cannot_serve_is_refused(call):
    with pytest.raises(ValueError, match="transfer"):
        call()


@pytest.mark.parametrize("form", transfer.AUTOMATA)
@pytest.mark.parametrize(("order", "width"), [(0, 1), (240, 1), (5, 0), (5, 1000)])
def test_the_kernel_checks_its_arguments(form, order, width):
    with pytest.raises(ValueError, match="range"):
        transfer.AUTOMATA[form](order, width)
