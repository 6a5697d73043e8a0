"""The exact cost of finishing from each state of a sweep, by search, for any automaton.

It knows an automaton only by `starts` and `describe`, and a strip only by `automaton` and `shapes`.
"""

import numpy as np

IMPOSSIBLE = 10_000


class Graph:
    """Every state that a strip's sweep reaches with no pruning, as its position and key.

    `bounds` and `costs` are the cells still needed, by rows done and then by state. Their last
    row stands for all later ones.
    """

    def __init__(self, strip):
        self.strip, self.automaton = strip, strip.automaton()
        self.states, self.numbers = [], {}
        self.starts = [(self._number(0, key), size) for key, size in self.automaton.starts()]
        endings, bounds, moves = [], [], []
        for source, (position, key) in enumerate(self.states):  # which grows as it is read
            ending, needs, successors = self.automaton.describe(position, key)
            endings.append(ending)
            bounds.append(bytes([*needs, needs[-1]]))
            for following, cells in successors:
                moves += position, source, self._number(position + 1, following), cells
        self._endings = np.array(endings, int)
        moves = np.array(moves, np.int32).reshape(-1, 4)
        self._moves = [
            moves[moves[:, 0] == position, 1:].T for position in range(self.automaton.positions)
        ]
        self.bounds = (
            np.frombuffer(b"".join(bounds), np.uint8).reshape(-1, self.automaton.rows + 2).T
        )
        self.costs = self._costs()

    def _number(self, position, key):
        state = position % self.automaton.positions, key
        if state not in self.numbers:
            self.numbers[state] = len(self.states)
            self.states.append(state)
        return self.numbers[state]

    def _stopping(self, rows):
        """No cost for the states that end a shape which the strip counts, after so many rows."""
        counted = [
            found
            for found in set(self._endings.tolist()) - {-1}
            if any(
                copies
                for size in range(self.automaton.order + 1)
                for _, copies in self.strip.shapes(rows, found, size)
            )
        ]
        return np.where(np.isin(self._endings, counted), 0, IMPOSSIBLE).astype(np.int32)

    def _back_one_row(self, after, stopping):
        """The cost of each state, given those once the row that it is filling is done."""
        costs = stopping.copy()
        for source, target, cells in reversed(self._moves):
            np.minimum.at(costs, source, after[target] + cells)
            after = costs
        return costs

    def _costs(self):
        last = self.automaton.rows + 1
        costs = stopping = self._stopping(last)
        for rows in range(last, last + self.automaton.order):
            assert (self._stopping(rows) == stopping).all(), "the search takes later rows as alike"
        while ((longer := self._back_one_row(costs, stopping)) < costs).any():
            costs = longer
        by_rows = [costs]
        for rows in reversed(range(last)):
            by_rows.append(self._back_one_row(by_rows[-1], self._stopping(rows)))
        return np.array(by_rows[::-1])

    def least_size(self):
        """Of the shapes that the strip counts."""
        return min(size + self.costs[0, state] for state, size in self.starts)

    def too_high(self):
        """A few of the bounds that would lose shapes."""
        return [
            f"{self.states[state]} after {rows} rows:"
            f" bound {self.bounds[rows, state]}, cost {self.costs[rows, state]}"
            for rows, state in np.argwhere(self.bounds > self.costs)[:10]
        ]

    def rising(self):
        """A few of the states whose bound grows from one row to the next."""
        rises = (self.bounds[1:] > self.bounds[:-1]).any(axis=0)
        return [self.states[state] for state in np.flatnonzero(rises)[:10]]

    def share_exact(self):
        """Of the costs that are neither 0 nor impossible, the share that the bound equals."""
        bounds, costs = self.bounds[:-1], self.costs[:-1]
        return np.mean((bounds == costs)[(costs > 0) & (costs < IMPOSSIBLE)])
