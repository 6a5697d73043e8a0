"""A forecast refuses only what cannot fit, judged by the fronts that real sweeps have."""

import pytest

import polyenum as pe
from polyenum._counting import forecast
from polyenum._running import Runner

from support import slow

ORDERS = {
    "polyomino": 22,
    "polyking": 16,
    "polyhex": 18,
    "polyiamond": 24,
    "polystick": 20,
    "triangular-polystick": 14,
    "hexagonal-polystick": 22,
    "polykingstick": 12,
}
FILTERS = [
    {"holes": 0},
    {"holes": 2},
    {"is_tree": True},
    {"is_snake": True},
    {"perimeter": 30},
    {"site_perimeter": 30},
    {"is_convex": True},
    {"height": 4},
    {"width": range(7, 30)},
    {"width": 6, "height": 6},
]


class PlannedError(Exception):
    """Carries the tasks of a count that was not run."""


@pytest.fixture
def planned(monkeypatch):
    def gather(_runner, tasks):
        raise PlannedError([task for task in tasks if task.function is forecast.SWEEP])

    def planned(*arguments, **options):
        with pytest.raises(PlannedError) as caught:
            pe.count(*arguments, method="transfer-matrix", **options)
        return caught.value.args[0]

    monkeypatch.setattr(Runner, "gather", gather)
    return planned


@pytest.mark.parametrize("more", [0, slow(5), slow(8)])
@pytest.mark.parametrize(
    ("order", "options"),
    [(order, {"family": family}) for family, order in ORDERS.items()]
    + [(17 if "site_perimeter" in each else 20, each) for each in FILTERS],
    ids=str,
)
def test_the_sure_memory_is_needed(planned, order, options, more):
    tasks = planned(order + more, **options)
    real = forecast._trial([task.arguments[0] for task in tasks], order + more)
    assert max(task.forecast.sure_memory for task in tasks) <= forecast.SURE_FRONTS * real.front


@pytest.mark.parametrize("side", range(4, 10))
def test_no_square_box_is_refused(planned, side):
    for order in range(2 * side - 1, min(50, side * side) + 1, 3):
        tasks = planned(order, "fixed", width=side, height=side)
        assert not any(task.forecast.sure_memory for task in tasks)
        assert max(task.forecast.likely_memory for task in tasks) < 10**9


def test_a_box_is_counted_in_little_memory():
    assert pe.count(32, "fixed", width=8, height=8, max_memory="100MB") == 412208549357238
    by_box = pe.tally(22, "fixed", by=("width", "height"))
    assert pe.count(22, "fixed", width=6, height=6, max_memory="10MB") == by_box[6, 6]
