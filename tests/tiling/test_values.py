"""Pieces, tilings, stored pickles and bad input."""

import itertools
import pickle

import pytest

import polyenum as pe

import released_data
from support import FORMATS, rectangle
from tiling_oracle import plain

L, J = pe.TETROMINOES["L"], pe.TETROMINOES["J"]
DOMINO = pe.Polyomino.parse("##")
BOARD = pe.Board.rectangle(width=4, height=2)
PUZZLE = pe.Puzzle(BOARD, [L], copies=2)


def test_pieces_are_equal_as_their_kind_says():
    assert {pe.Piece(L), pe.Piece(J), pe.Piece(L.rotate(1), copies=(1, 1))} == {pe.Piece(L)}
    others = [pe.Piece(L, "one-sided"), pe.Piece(J, "one-sided"), pe.Piece(L, copies=2)]
    assert not any(a == b for a, b in itertools.combinations([pe.Piece(L), *others], 2))


def test_a_piece_takes_from_its_puzzle_what_it_does_not_state():
    given = {
        "a": pe.Piece(L),
        "b": pe.Piece(J, "free", name="j"),
        "c": pe.Piece(DOMINO, copies=None),
    }
    for pieces in (given, pickle.loads(pickle.dumps(given))):
        found = [(p.name, p.kind, p.copies) for p in pe.Puzzle(BOARD, pieces, "fixed", 2).pieces]
        assert found == [("a", "fixed", 2), ("j", "free", 2), ("c", "fixed", None)]
    square = pe.Board.rectangle(width=4, height=4)
    assert pe.Puzzle(square, [pe.Piece(DOMINO, name="d", color="red")], copies=None).count() == 36


def test_with_no_kind_a_piece_moves_as_a_real_one():
    box = pe.Board.box(width=2, height=2, depth=2)
    assert [piece.kind for piece in pe.Puzzle(box, [L, pe.SOMA["A"]]).pieces] == [
        "free",
        "one-sided",
    ]
    assert pe.Piece(pe.SOMA["A"]) != pe.Piece(pe.SOMA["B"])
    by_a, _ = pe.common_multiple(pe.SOMA["A"], pe.SOMA["B"])
    assert len(by_a.placements) == 2


def test_a_rule_names_a_piece_as_the_puzzle_does():
    piece = pe.Piece(L, name="L")
    assert pe.Puzzle(BOARD, [piece], "one-sided", 2, rules=[pe.Apart(piece)]).count() == 0


def test_a_puzzle_is_its_parts():
    board, clue = pe.Board.parse("dd??/????"), [(3, 0), (2, 0)]
    puzzle = pe.Puzzle(board, {"d": DOMINO}, copies=(2, 3), rules=pe.Apart(), placed=[clue])
    assert (puzzle.board, puzzle.rules, puzzle.placed) == (
        board,
        (pe.Apart(),),
        (((2, 0), (3, 0)),),
    )
    parts = {"pieces": puzzle.pieces, "rules": puzzle.rules, "placed": puzzle.placed}
    assert len({puzzle, pe.Puzzle(board, **parts), pickle.loads(pickle.dumps(puzzle))}) == 1
    for change in ({"pieces": [DOMINO]}, {"rules": ()}, {"placed": ()}):
        assert pe.Puzzle(board, **parts | change) != puzzle
    assert pe.Puzzle(BOARD, {"a": J, "b": L}) == PUZZLE


def test_equal_pieces_are_interchangeable():
    assert pe.Puzzle(BOARD, [L, J]).count() == PUZZLE.count() == 2
    assert pe.Puzzle(BOARD, [L, pe.Piece(L, "one-sided")]).count() == 2
    assert pe.Puzzle(BOARD, [DOMINO] * 4).count() == 5


def test_a_piece_keeps_what_it_states():
    assert pe.Puzzle(BOARD, [pe.Piece(L, "free", 2)], "fixed", copies=5).count() == 2


@pytest.mark.parametrize(
    ("copies", "count"), [(0, 1), (1, 10), ((0, 1), 11), (None, 71), ((1, None), 70), (10**30, 0)]
)
def test_copies_on_a_board_that_may_stay_empty(copies, count):
    board = pe.Board.rectangle(width=4, height=2, optional=True)
    puzzle = pe.Puzzle(board, [DOMINO], copies=copies)
    assert puzzle.count() == len(list(puzzle.solutions())) == count
    assert (puzzle.solve() is None) == (count == 0)


def test_no_pieces():
    used = pe.generate(5)
    list(used)
    with pytest.raises(ValueError, match="no pieces"):
        pe.Puzzle(BOARD, used)


@pytest.mark.parametrize("far", [10**6, 10**9 - 1, -(10**9)])
def test_parts_far_apart(far):
    board = pe.Board(rectangle(2, 2) | rectangle(2, 2, far, far))
    puzzle = pe.Puzzle(board, [DOMINO], copies=None)
    assert (puzzle.count(), puzzle.count(distinct=True)) == (4, 2)


@pytest.mark.parametrize("far", [2**63 - 1, -(2**63), 10**30])
def test_coordinates_that_could_overflow_are_refused(far):
    with pytest.raises(ValueError, match="coordinate"):
        pe.Board([(0, 0), (far, 0)])


def test_borders_outline_each_piece():
    square = pe.Board.rectangle(width=2, height=2)
    tiling = pe.Puzzle(square, [DOMINO], "fixed", copies=2).solve()
    inside = {((1, 0), (1, 1)), ((1, 1), (1, 2))}
    assert set(tiling.borders().cells) == set(square.sticks().cells) - inside


def test_pickles():
    tiling = PUZZLE.solve()
    assert pickle.loads(pickle.dumps(tiling)) == tiling
    assert pickle.loads(pickle.dumps(PUZZLE)).solve() == tiling


def test_stored_pickles_load():
    board, piece, tiling, puzzle = pickle.loads((FORMATS / "tiling-1.pickle").read_bytes())
    assert board == pe.Board(rectangle(4, 2), optional=[(4, 0)], torus=(5, 3))
    assert piece == pe.Piece(L, "one-sided", (1, 2))
    oracle = plain(board, [piece])
    expected = set(oracle.tilings())
    assert tiling.board == board
    assert oracle.read(tiling) in expected
    assert puzzle.count() == len(expected)


def test_stored_rules_with_a_version_load():
    stored = (FORMATS / "rules-versioned-1.pickle").read_bytes()
    assert pickle.loads(stored) == released_data.rules()


@pytest.mark.parametrize("rule", [*released_data.rules(), pe.Degree((1, 3)), pe.Tour("king", 0)])
def test_a_rule_pickles_by_its_public_name_with_a_version(rule):
    assert pickle.loads(pickle.dumps(rule)) == rule
    restore, (version, cls, *arguments) = rule.__reduce__()
    assert cls.__module__ == "polyenum"
    with pytest.raises(ValueError, match="newer polyenum"):
        restore(version + 1, cls, *arguments)


def test_a_damaged_rule_is_refused_with_or_without_a_version():
    for name in ("rules-1.pickle", "rules-versioned-1.pickle"):
        with pytest.raises(ValueError, match="wazor"):
            pickle.loads((FORMATS / name).read_bytes().replace(b"wazir", b"wazor"))


@pytest.mark.parametrize(
    "tiling",
    [
        pe.Tiling("####", ()),
        pe.Tiling(BOARD, (pe.Placement(DOMINO, ((0, 0), (1, 0))),)),
        pe.Tiling(BOARD, (pe.Placement(pe.Piece(DOMINO), ((0, 0), (1, "0"))),)),
    ],
)
def test_a_damaged_tiling_is_refused(tiling):
    with pytest.raises(TypeError):
        pickle.loads(pickle.dumps(tiling))


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: pe.Piece([(0, 0)]), TypeError),
        (lambda: pe.Piece(L, "flipped"), ValueError),
        (lambda: pe.Piece(pe.catalog(2, family="polyhex")[0], "parallel"), ValueError),
        (lambda: pe.Piece(L, copies=-1), ValueError),
        (lambda: pe.Piece(L, copies=True), TypeError),
        (lambda: pe.Piece(L, copies=1.0), TypeError),
        (lambda: pe.Piece(L, copies=(2, 1)), ValueError),
        (lambda: pe.Piece(L, copies=(1, 2, 3)), ValueError),
        (lambda: pe.Puzzle("####", [L]), TypeError),
        (lambda: pe.Puzzle(BOARD, "LJ"), TypeError),
        (lambda: pe.Puzzle(BOARD, 5), TypeError),
        (lambda: pe.Puzzle(BOARD, [], "flipped"), ValueError),
        (lambda: pe.Puzzle(BOARD, [], copies=-1), ValueError),
        (lambda: pe.Puzzle(BOARD, itertools.repeat(L)), ValueError),
        (lambda: pe.Puzzle(BOARD, pe.generate(2, family="polyhex")), ValueError),
        (lambda: pe.Puzzle(BOARD, pe.generate(2, family="polystick")), ValueError),
        (lambda: pe.Puzzle(BOARD, pe.generate(2, family="polycube")), ValueError),
        (lambda: pe.Puzzle(BOARD, [L], rules=["apart"]), TypeError),
        (lambda: PUZZLE.count(distinct="no"), TypeError),
        (lambda: PUZZLE.count(workers=0), ValueError),
        (lambda: PUZZLE.solutions(workers=0), ValueError),
        (lambda: PUZZLE.solutions(distinct="no"), TypeError),
        (lambda: PUZZLE.solve(seed=1.5), TypeError),
        (lambda: PUZZLE.solve(seed=-1), ValueError),
    ],
)
def test_bad_input(make, error):
    with pytest.raises(error):
        make()


def test_a_puzzle_too_large_to_lay_out_is_refused():
    with pytest.raises(ValueError, match="too large"):
        pe.Puzzle(pe.Board.rectangle(width=500, height=500), pe.generate(5))


@pytest.mark.parametrize("kind", [None, "one-sided", "free"])
def test_pieces_that_a_box_cannot_tell_apart_are_interchangeable(kind):
    box, (ell, jay, square) = (
        pe.Board.box(width=2, height=3, depth=2),
        map(pe.TETROMINOES.get, "LJO"),
    )
    solid = pe.Polyform([(x, y, 0) for x, y in ell], "polycube")
    for twin in (ell, jay, solid):
        assert pe.Puzzle(box, [ell, twin, square], kind).count() == 8
