# One shard's way through one stage: in from parcels, through some positions, and out to buckets.
#
# A state keeps counters only from the least size that reaches it to the order less its bound; it
# is *live* if that range is not empty. A step makes three passes, each in the order of the states'
# numbers: find the least size of every successor, lay out their counters, add.
#
# Invariant: `front.live` is in the order of the numbers, and `front.counters` in the same order.
#
# Cost: a visit to a live state is two masked additions if its table was kept, and otherwise also
# the automaton's successors and bounds, which take about twice as long again.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from polyenum._kernels.common.bits cimport is_set, lowest_bit, prefetch
from polyenum._kernels.common.budget cimport Block, Budget, renew, reserve
from polyenum._kernels.sweep._sweep cimport Automaton, Key, Query
from polyenum._kernels.sweep.counters cimport BLOCK, add_run, carry
from polyenum._kernels.sweep.limits cimport BATCH, MOST_WEIGHT, MOST_WORDS, WINDOW
from polyenum._kernels.sweep.parcel cimport (
    Bucket, Entry, Parcel, add_entry, copy_key, read_entry, shard_start, write_entry,
)
from polyenum._kernels.sweep.state_table cimport (
    DEAD, NO_ROW, UNKNOWN, WEIGHT_BITS, Bounds, Edges, Table, key_hash, key_of, look_up,
    make_room, number_of, rule_out,
)


cdef enum:
    AHEAD = 512  # bytes of a parcel that are fetched before they are read
    UNREACHED = 255  # as a least size
    NO_SIZE = -1  # as a largest size


cdef struct Live:
    uint32_t number
    uint8_t least  # the least and the largest size that have a counter
    uint8_t most


cdef struct Place:
    uint32_t word  # where the state's counters start
    int32_t most  # the size that the first of them is for


cdef struct LiveStates:
    size_t count
    Block live
    Block counters  # those of each live state in turn, between blocks of zeros


cdef struct Run:
    int first  # the stage runs from this position up to `end`
    int end
    int row  # the number of rows that are done
    int digits  # in a counter
    int window  # rows whose bounds are worth knowing: one, unless the tables are kept
    uint64_t seen  # the OR of all sums, whose top bit warns of overflow
    int64_t visits
    const int64_t* stop
    Budget* table_budget  # what this shard's tables count against
    Budget budget  # for all else
    LiveStates front
    LiveStates next_front
    Table[2] passing  # for a shard whose tables are not kept
    Block least  # for each state at the next position, the least size that reaches it
    Block reached  # the numbers of those that any size reaches
    Block places  # for each state at the next position, a Place
    Block numbers  # of the entries read, or of the states whose successors are unknown
    const Parcel* parcels
    int parcel_count
    Bucket* buckets
    int bucket_count
    uint64_t shard_bits  # the bits of a key that choose its bucket
    Table classes  # numbers the classes of the finished shapes
    Block totals  # by class, size and digit, the sums of the low and the high halves


cdef inline bint expand(Run* run, Automaton automaton, int position, Table* source,
                        Table* target) noexcept nogil:
    """Work out the successors of the live states that have none yet."""
    cdef Key[BATCH] states
    cdef uint64_t[2 * BATCH * MOST_WORDS] keys
    cdef int[2 * BATCH] weights
    cdef uint8_t[2 * BATCH] alive
    cdef uint32_t[2 * BATCH] found
    cdef bint[BATCH] alike
    cdef const Live* live = <Live*>run.front.live.data
    cdef const Bounds* known = <Bounds*>source.bounds.data
    cdef Bounds* bounds
    cdef Edges* edges = <Edges*>source.edges.data
    cdef size_t i, j, k, own, batch, living, start = 0, count = 0
    cdef int words = automaton.words
    if not renew(&run.budget, &run.numbers, (run.front.count + 1) * sizeof(uint32_t)):
        return False
    cdef uint32_t* numbers = <uint32_t*>run.numbers.data
    for i in range(run.front.count):
        numbers[count] = own = live[i].number
        count += edges[own].to[0] == UNKNOWN
    if not make_room(run.table_budget, target, count + count // 2, words):
        return False
    while start < count:
        batch, living = min(<size_t>BATCH, count - start), 0
        if is_set(run.stop) or not make_room(run.table_budget, target, 2 * batch, words):
            return False
        for j in range(batch):
            states[j] = key_of(source, numbers[start + j], words)
        automaton.all_successors(position, states, batch, keys, weights, alike)
        for j in range(batch):
            for k in range(2):
                alive[living] = 2 * j + k
                living += weights[2 * j + k] >= 0
        memset(found, 0, sizeof(found))
        look_up(target, keys, alive, living, words, run.window > 1, found)
        bounds = <Bounds*>target.bounds.data
        for j in range(batch):
            own = numbers[start + j]
            for k in range(2):
                edges[own].to[k] = found[2 * j + k] << WEIGHT_BITS | max(0, weights[2 * j + k])
            # Bounds that no successor inherits go to the dead state, which saves a branch.
            bounds[found[2 * j] & -(alike[j] & (known[own].first_row != NO_ROW))] = known[own]
        rule_out(bounds + DEAD)
        start += batch
    return True


cdef inline uint8_t* none_reached(Run* run, const Table* table) noexcept nogil:
    if not (renew(&run.budget, &run.least, table.count + 64)
            and renew(&run.budget, &run.places, table.count * sizeof(Place))):
        return NULL
    return <uint8_t*>memset(run.least.data, UNREACHED, table.count + 64)


cdef inline void reach(uint8_t* least, uint8_t size) noexcept nogil:
    least[0] = min(least[0], size)


cdef inline uint64_t reached_among(const uint8_t* least) noexcept nogil:
    """A bit for each of 64 states. Most are not reached in a row, and have all their bits set."""
    cdef uint64_t word, reached = 0
    cdef int i
    for i in range(8):
        memcpy(&word, least + 8 * i, 8)
        word = ~word | (~word & 0x7f7f7f7f7f7f7f7fULL) + 0x7f7f7f7f7f7f7f7fULL
        reached |= (word & 0x8080808080808080ULL) * 0x0002040810204081ULL >> 56 << 8 * i
    return reached


cdef inline bint is_known(const Bounds* bounds, int row, int room) noexcept nogil:
    """Whether the window has the row, or the floor will do. A bound only falls from row to row."""
    return ((<unsigned int>(row - bounds.first_row) < WINDOW) | (bounds.floor > room)
            | (row > bounds.first_row) & (bounds.needs[WINDOW - 1] == bounds.floor))


cdef inline int cells_needed(const Bounds* bounds, int row) noexcept nogil:
    """For known bounds. Outside the window it is the floor, which is the byte after it."""
    cdef unsigned int index = row - bounds.first_row
    return (<const uint8_t*>bounds)[min(index, <unsigned int>WINDOW)]


cdef inline size_t list_reached(Run* run, const Table* table, uint32_t* numbers) noexcept nogil:
    """Write the numbers of the states in `least`, and return how many they are."""
    cdef const uint8_t* least = <uint8_t*>run.least.data
    cdef size_t first, count = 0
    cdef uint64_t reached
    for first in range(0, table.count, 64):
        reached = reached_among(least + first)
        while reached:
            numbers[count] = first + lowest_bit(reached)
            reached &= reached - 1
            count += 1
    return count


cdef inline bint find_bounds(Run* run, Automaton automaton, const Table* table, size_t reached,
                             int position, int row) noexcept nogil:
    """Work out those bounds of the reached states that are not known."""
    cdef Query[BATCH] queries
    cdef uint32_t[2 * BATCH] unknown
    cdef const uint8_t* least = <uint8_t*>run.least.data
    cdef const uint32_t* numbers = <uint32_t*>run.reached.data
    cdef Bounds* bounds = <Bounds*>table.bounds.data
    cdef size_t i, j, batch, first = 0, count = 0
    cdef int order = automaton.order, words = automaton.words
    while first < reached or count:
        for j in range(first, min(first + BATCH, reached)):
            prefetch(bounds + numbers[min(j + BATCH // 2, reached - 1)])  # kept tables are cold
            unknown[count] = i = numbers[j]
            count += not is_known(bounds + i, row, order - least[i])
        first += BATCH
        if count >= BATCH or (count and first >= reached):
            batch = min(count, <size_t>BATCH)
            count -= batch
            for j in range(batch):
                i = unknown[count + j]
                queries[j] = Query(key_of(table, i, words), bounds + i, order - least[i])
            automaton.all_bounds(position, queries, batch, row,
                                 min(run.window, automaton.rows + 1 - row))
            if is_set(run.stop):
                return False
    return True


cdef inline bint lay_out(Run* run, Automaton automaton, const Table* table, size_t most_live,
                         int position, int row) noexcept nogil:
    """Make the next front of the states in `least` that can still end in time.

    If `position` is -1, they are pruned already, and their largest sizes are in `places`.
    """
    cdef LiveStates* front = &run.next_front
    most_live = min(most_live, table.count) + 1
    if not (renew(&run.budget, &front.live, most_live * sizeof(Live))
            and renew(&run.budget, &run.reached, most_live * sizeof(uint32_t))):
        return False
    cdef uint32_t* numbers = <uint32_t*>run.reached.data
    cdef const uint8_t* least = <uint8_t*>run.least.data
    cdef const Edges* edges = <Edges*>table.edges.data
    cdef const Bounds* bounds = <Bounds*>table.bounds.data
    cdef Place* places = <Place*>run.places.data
    cdef Live* live = <Live*>front.live.data
    cdef size_t i, j, reached, count = 0, words = BLOCK
    cdef int most, size, length, order = automaton.order, digits = run.digits
    row = min(row, automaton.rows)
    reached = list_reached(run, table, numbers)
    if is_set(run.stop) or position >= 0 and not find_bounds(
            run, automaton, table, reached, position, row):
        return False
    for j in range(reached):
        i = numbers[j]
        prefetch(edges + i)
        size = least[i]
        most = places[i].most if position < 0 else order - cells_needed(bounds + i, row)
        length = max(0, most + 1 - size)
        places[i] = Place(words, most)
        live[count] = Live(i, size, most)
        count += length > 0
        words += (length * digits + BLOCK) & -<size_t>(length > 0)
    front.count, words = count, words + BLOCK
    if words >> 32:
        run.budget.failed = True
    if run.budget.failed or not renew(&run.budget, &front.counters, words * sizeof(uint64_t)):
        return False
    memset(front.counters.data, 0, words * sizeof(uint64_t))
    return True


cdef inline void add_fronts(Run* run, const Edges* edges, int digits) noexcept nogil:
    cdef const Live* live = <Live*>run.front.live.data
    cdef const Place* places = <Place*>run.places.data
    cdef const uint64_t* source = <uint64_t*>run.front.counters.data + BLOCK
    cdef uint64_t* counters = <uint64_t*>run.next_front.counters.data
    cdef uint64_t[2] seen = [0, 0]
    cdef Py_ssize_t i, choice, length, count = run.front.count
    cdef uint32_t edge
    cdef Place place
    cdef Live state
    for i in range(count):
        state = live[i]
        length = (state.most + 1 - state.least) * digits
        for choice in range(2):
            edge = edges[state.number].to[choice]
            place = places[edge >> WEIGHT_BITS]
            add_run(counters + place.word, source, length,
                    (state.most + <int>(edge & MOST_WEIGHT) - place.most) * digits, seen)
        source += length + BLOCK
    run.seen |= seen[0] | seen[1]


cdef inline bint step(Run* run, Automaton automaton, int position, Table* source,
                      Table* target) noexcept nogil:
    """Move the front past one cell."""
    if not expand(run, automaton, position, source, target):
        return False
    cdef const Edges* edges = <Edges*>source.edges.data
    cdef const Live* live = <Live*>run.front.live.data
    cdef uint8_t* least = none_reached(run, target)
    cdef size_t i, count = run.front.count
    cdef uint32_t empty, filled
    cdef uint8_t size
    if least == NULL:
        return False
    for i in range(count):
        empty, filled = edges[live[i].number].to[0], edges[live[i].number].to[1]
        size = live[i].least
        reach(least + (empty >> WEIGHT_BITS), size + (empty & MOST_WEIGHT))
        reach(least + (filled >> WEIGHT_BITS), size + (filled & MOST_WEIGHT))
    position += 1
    if not lay_out(run, automaton, target, 2 * count, position % automaton.positions,
                   run.row + position // automaton.positions):
        return False
    if run.digits == 1:  # as in `look_up`
        add_fronts(run, edges, 1)
    else:
        add_fronts(run, edges, run.digits)
    run.front, run.next_front = run.next_front, run.front
    run.visits += count
    return True


cdef inline bint enter(Run* run, Automaton automaton, int shard, Table* table) noexcept nogil:
    """Make the front of a shard's entries: number them, lay them out, and add them up."""
    cdef uint64_t[BATCH * MOST_WORDS] keys
    cdef uint32_t[BATCH] found
    cdef uint8_t[BATCH] order
    cdef const Parcel* parcel
    cdef const uint8_t* at
    cdef const uint8_t* end
    cdef Entry entry
    cdef Live* entries
    cdef size_t i, count = 0
    cdef int j, k, batch, words = automaton.words
    if table.count == 0:  # sizing a new table saves hashing its states again as it grows
        for k in range(run.parcel_count):
            count += shard_start(&run.parcels[k], shard + 1) - shard_start(&run.parcels[k], shard)
        if count and not make_room(run.table_budget, table, count // (8 * words + 16), words):
            return False
        count = 0
    for k in range(run.parcel_count):
        parcel = &run.parcels[k]
        at, end = shard_start(parcel, shard), shard_start(parcel, shard + 1)
        while at < end:
            if is_set(run.stop) or not (
                    reserve(&run.budget, &run.numbers, (count + BATCH) * sizeof(Live))
                    and make_room(run.table_budget, table, BATCH, words)):
                return False
            entries, batch = <Live*>run.numbers.data + count, 0
            while at < end and batch < BATCH:
                prefetch(at + min(<Py_ssize_t>AHEAD, end - at))
                at = read_entry(at, words, parcel.digits, &entry)
                copy_key(&keys[batch * words], entry.key, words)
                order[batch] = batch
                entries[batch] = Live(DEAD, entry.most + 1 - entry.length, entry.most)
                batch += 1
            look_up(table, keys, order, batch, words, run.window > 1, found)
            for j in range(batch):
                entries[j].number = found[j]
            count += batch
    run.front.count = 0
    if count == 0:
        return True

    cdef uint8_t* least = none_reached(run, table)
    if least == NULL:
        return False
    cdef Place* places = <Place*>run.places.data
    entries = <Live*>run.numbers.data
    for i in range(count):
        places[entries[i].number].most = NO_SIZE
    for i in range(count):
        least[entries[i].number] = min(least[entries[i].number], entries[i].least)
        places[entries[i].number].most = max(places[entries[i].number].most, entries[i].most)
    if not lay_out(run, automaton, table, count, -1, run.row):
        return False

    cdef uint64_t* counters = <uint64_t*>run.next_front.counters.data
    cdef Place place
    for k in range(run.parcel_count):
        parcel = &run.parcels[k]
        at, end = shard_start(parcel, shard), shard_start(parcel, shard + 1)
        while at < end:
            at = read_entry(at, words, parcel.digits, &entry)
            place = places[entries.number]
            entries += 1
            run.seen |= add_entry(
                &entry, parcel.digits,
                counters + place.word + (place.most - entry.most) * run.digits,
                run.digits)
    run.front, run.next_front = run.next_front, run.front
    return True


cdef inline bint harvest(Run* run, Automaton automaton, const uint64_t* key, Live state,
                         const uint64_t* counters) noexcept nogil:
    """Count the shapes that end with this row."""
    cdef uint64_t found = automaton.ending(key)
    if found >> 63:
        return True
    cdef size_t number, known = run.classes.count, each = 2 * run.digits * (automaton.order + 1)
    cdef int size, digit
    if not (make_room(&run.budget, &run.classes, 1, 1)
            and reserve(&run.budget, &run.totals, (known + 2) * each * sizeof(uint64_t))):
        return False
    number = number_of(&run.classes, &found, key_hash(&found, 1), 1)
    cdef uint64_t* totals = <uint64_t*>run.totals.data + number * each
    cdef uint64_t* total
    if number >= known:
        memset(totals, 0, each * sizeof(uint64_t))
    for size in range(state.most, state.least - 1, -1):
        total = totals + 2 * run.digits * size
        for digit in range(run.digits):
            total[2 * digit] += counters[digit] & 0xffffffffULL
            total[2 * digit + 1] += counters[digit] >> 32
        counters += run.digits
    return True


cdef inline bint leave(Run* run, Automaton automaton, const Table* table) noexcept nogil:
    """Sort the front into buckets, one for each shard of the next stage."""
    cdef const Live* live = <Live*>run.front.live.data
    cdef uint64_t* counters = <uint64_t*>run.front.counters.data + BLOCK
    cdef const uint64_t* key
    cdef uint64_t bits
    cdef size_t i
    cdef int j, length, digits = run.digits
    cdef bint goes_on = not (run.end == automaton.positions
                             and 0 < automaton.most_rows <= run.row + 1)
    for i in range(run.front.count):
        key = key_of(table, live[i].number, automaton.words)
        length = live[i].most + 1 - live[i].least
        for j in range(length if digits > 1 else 0):
            run.seen |= carry(counters + j * digits, digits)
        if run.end == automaton.positions and not harvest(run, automaton, key, live[i], counters):
            return False
        bits = key[0] & run.shard_bits
        if goes_on and not write_entry(
                &run.budget, &run.buckets[<uint64_t>key_hash(&bits, 1) * run.bucket_count >> 32],
                key, automaton.words, live[i].most, length, counters, digits):
            return False
        counters += length * digits + BLOCK
    return True


cdef inline Table* table_at(Run* run, Table* kept, int position) noexcept nogil:
    """The table for a position that is about to be entered."""
    if kept != NULL:
        return kept + (position - run.first)
    run.passing[position & 1].count = 0
    return &run.passing[position & 1]


cdef inline bint run_shard(Run* run, Automaton automaton, int shard, Table* kept) noexcept nogil:
    """Take a shard through the stage. `kept` has a table for each position and the end, or is NULL.
    If those tables run out of memory, no entry has been sent yet, so the shard can start again."""
    cdef Table* source = table_at(run, kept, run.first)
    cdef Table* target
    cdef int position
    run.window = 1 if kept == NULL else WINDOW
    if not enter(run, automaton, shard, source):
        return False
    for position in range(run.first, run.end):
        if run.front.count == 0:
            return True
        target = table_at(run, kept, position + 1)
        if not step(run, automaton, position, source, target):
            return False
        source = target
    return run.front.count == 0 or leave(run, automaton, source)
