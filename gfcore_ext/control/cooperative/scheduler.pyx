"""Schedules the two characters' moves, by beam search over the number of diamonds taken.

The joint graph's nodes are whole places, and its edges keep the two in step. A label here also has where on its place
each character is, and a clock for each, so a schedule gains from short ways and from working at the same time. Within
one number of diamonds the search is Dijkstra's, and labels that put diamonds out of reach come last.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from gfcore_ext.control.cooperative.timing cimport make_move
from gfcore_ext.control.navigator cimport NO_MOVE, Request
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport ARENA_WIDTH, MAX_DIAMONDS
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_free, heap_pop, heap_push
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.cooperative.move_table cimport Span
from gfcore_ext.graphs.cooperative.moves cimport DOUBLE_JUMP, Move
from gfcore_ext.graphs.cooperative.places cimport Layout, is_seat
from gfcore_ext.graphs.cooperative.reachability cimport Reachability
from gfcore_ext.graphs.rectangle.dynamics cimport clamp
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE

cdef enum:
    USUAL_WORK = 5000     # moves tried, shared out among the numbers of diamonds
    PERSISTENCE = 4       # times its share that a number gets, if the only ways on from it lose diamonds
    MOST_WORK = 20000     # once some diamond is on the schedule
    HORIZON = 8           # diamonds
    NONE_YET = MAX_DIAMONDS + 1
    MAX_LABELS = 4096
    SLOTS = 2 * MAX_LABELS
    CELL_WIDTH = 240      # px of the circle's x, within which labels with the same places and diamonds compete
    LONGEST_TAP = 2       # frames: a jump that is held for longer uses up the second one
    COST_LIMIT = 1000     # seconds
    SHARED_PENALTY = 6    # the most seconds that one move's failures count for among its group

cdef extern from *:
    const double GROUP_SHARE "0.5"  # of a move's penalty, which the others with its outcome bear too
    const double IDLER_SHARE "0.25"  # of the time of the character who finishes first


cdef inline int cell_of(const Label* label) noexcept nogil:
    return <int>(clamp(label.x[CIRCLE], 0, ARENA_WIDTH) * (1.0 / CELL_WIDTH))


cdef inline bint compete(const Label* one, const Label* other) noexcept nogil:
    return (
        one.taken == other.taken and one.places[CIRCLE] == other.places[CIRCLE]
        and one.places[RECTANGLE] == other.places[RECTANGLE] and cell_of(one) == cell_of(other)
    )


cdef inline double rank_of(const Label* label) noexcept nogil:
    return <double>(label.gained * (MAX_DIAMONDS + 1) + label.lost) * COST_LIMIT + min(label.cost, COST_LIMIT - 1)


cdef inline bint is_richer(const Label* one, const Label* other) noexcept nogil:
    return one.gained > other.gained or (one.gained == other.gained and one.cost <= other.cost)


cdef inline bint is_safer(const Label* one, const Label* other) noexcept nogil:
    return one.lost < other.lost or (one.lost == other.lost and is_richer(one, other))


cdef class Scheduler:
    def __cinit__(self, Reachability reachability not None):
        self.reachability, self.table = reachability, reachability.table
        self.labels = <Label*>malloc(MAX_LABELS * sizeof(Label))
        self.slots = <int32_t*>malloc(SLOTS * sizeof(int32_t))
        self.charges = <float*>calloc(self.table.move_count + MAX_EXTRAS, sizeof(float))
        self.group_charges = <float*>calloc(self.table.group_count + 1, sizeof(float))
        if not (self.labels and self.slots and self.charges and self.group_charges):
            raise MemoryError

    def __dealloc__(self):
        free(self.labels)
        free(self.slots)
        free(self.charges)
        free(self.group_charges)
        heap_free(&self.heap)

    cdef const Move* move_at(self, int index) noexcept nogil:
        cdef int extra = index - self.table.move_count
        return &self.table.moves[index] if extra < 0 else &self.extras[extra]

    cdef void begin(self, uint64_t wanted, const Request* request) noexcept nogil:
        cdef int i
        self.wanted, self.extra_count, self.first_goal, self.label_count = wanted, 0, MAX_EXTRAS, 0
        self.richest, self.safest, self.cut_short = NO_LABEL, NO_LABEL, False
        heap_clear(&self.heap)
        memset(self.slots, NO_LABEL, SLOTS * sizeof(int32_t))
        for i in range(MAX_DIAMONDS + 2):
            self.least_lost[i] = NONE_YET
        if request.penalties == NULL:
            memset(self.charges, 0, (self.table.move_count + MAX_EXTRAS) * sizeof(float))
        else:
            self.share_penalties(request.penalties)
        for i in range(self.table.move_count if request.frame_skip > LONGEST_TAP else 0):
            if self.table.moves[i].kind == DOUBLE_JUMP:
                self.charges[i] = INFINITY

    cdef void share_penalties(self, const float* penalties) noexcept nogil:
        cdef const Move* moves = self.table.moves
        cdef int i
        memcpy(self.charges, penalties, (self.table.move_count + MAX_EXTRAS) * sizeof(float))
        memset(self.group_charges, 0, self.table.group_count * sizeof(float))
        for i in range(self.table.move_count):
            if penalties[i] > 0:
                self.group_charges[moves[i].group] += GROUP_SHARE * min(penalties[i], SHARED_PENALTY)
        for i in range(self.table.move_count):
            self.charges[i] += self.group_charges[moves[i].group]

    cdef int add_extra(self, const Move* move, bint is_goal) noexcept nogil:
        if self.extra_count == MAX_EXTRAS:
            return NO_MOVE
        if is_goal:
            self.first_goal = min(self.first_goal, self.extra_count)
        self.extras[self.extra_count] = move[0]
        self.extra_count += 1
        return self.table.move_count + self.extra_count - 1

    cdef void add_root(self, Label root, int fall) noexcept nogil:
        root.parent, root.move, root.expanded = NO_LABEL, fall, False
        if fall != NO_MOVE:
            make_move(&self.table.layout, self.move_at(fall), &root)
            root.taken |= self.move_at(fall).diamonds
            root.risk += self.charges[fall]
        root.taken &= self.wanted
        self.offer(&root)

    cdef void offer(self, Label* label) noexcept nogil:
        """Keep a label unless its cell has a cheaper one."""
        cdef double late = max(label.clock[CIRCLE], label.clock[RECTANGLE])
        label.cost = late + IDLER_SHARE * (label.clock[CIRCLE] + label.clock[RECTANGLE] - late) + label.risk
        if not label.cost < INFINITY:
            return
        cdef uint64_t key = (<uint64_t>label.places[CIRCLE] << 20 | label.places[RECTANGLE]) << 4 | cell_of(label)
        cdef int slot = scramble(label.taken * 0x9E3779B1ULL + (key << 16)) & (SLOTS - 1)
        while self.slots[slot] != NO_LABEL and not compete(label, &self.labels[self.slots[slot]]):
            slot = (slot + 1) & (SLOTS - 1)
        cdef int index = self.slots[slot]
        if index == NO_LABEL:
            if self.label_count == MAX_LABELS:
                self.cut_short = True
                return
            index = self.slots[slot] = self.label_count
            self.label_count += 1
        elif self.labels[index].expanded or self.labels[index].cost <= label.cost:
            return
        label.gained = popcount(label.taken)
        label.lost = popcount(
            self.wanted & ~label.taken & ~self.reachability.at(label.places[CIRCLE], label.places[RECTANGLE])[0]
        )
        self.labels[index] = label[0]
        self.least_lost[label.gained] = min(self.least_lost[label.gained], label.lost)
        heap_push(&self.heap, rank_of(label), index)
        if label.gained and (self.richest == NO_LABEL or is_richer(label, &self.labels[self.richest])):
            self.richest = index
        if label.gained and (self.safest == NO_LABEL or is_safer(label, &self.labels[self.safest])):
            self.safest = index

    cdef void try_move(self, int parent, int index) noexcept nogil:
        cdef const Move* move = self.move_at(index)
        cdef Label label = self.labels[parent]
        self.work += 1
        label.parent, label.move, label.expanded = parent, index, False
        label.taken |= 1 if index >= self.table.move_count else move.diamonds & self.wanted
        label.risk += self.charges[index]
        make_move(&self.table.layout, move, &label)
        self.offer(&label)

    cdef void expand(self, int index) noexcept nogil:
        cdef const Layout* layout = &self.table.layout
        cdef const Span* spans = self.table.spans
        cdef int circle = self.labels[index].places[CIRCLE], ledge = self.labels[index].places[RECTANGLE], i
        cdef uint64_t left = self.wanted & ~self.labels[index].taken
        cdef bint riding = is_seat(layout, circle)
        cdef const Move* move
        for i in range(spans[circle].move, spans[circle + 1].move):
            move = &self.table.moves[i]
            if move.target == circle and not move.diamonds & left:
                continue
            if riding or not is_seat(layout, move.target) or layout.places[move.target].ledge == ledge:
                self.try_move(index, i)
        for i in range(spans[ledge].move, spans[ledge + (not riding)].move):
            move = &self.table.moves[i]
            if (move.target != ledge or move.diamonds & left) and (move.helper == NOWHERE or move.helper == circle):
                self.try_move(index, i)
        for i in range(self.first_goal, self.extra_count):
            if self.extras[i].source == circle or (self.extras[i].source == ledge and not riding):
                self.try_move(index, self.table.move_count + i)

    cdef int fewest_lost_beyond(self, int layer) noexcept nogil:
        cdef int fewest = NONE_YET, i
        for i in range(layer + 1, min(layer + HORIZON, <int>MAX_DIAMONDS) + 1):
            fewest = min(fewest, self.least_lost[i])
        return fewest

    cdef bint can_improve(self, const Label* label) noexcept nogil:
        """Whether a schedule through this label could beat the best so far."""
        cdef int most = 1 if self.first_goal < MAX_EXTRAS else popcount(self.wanted) - label.lost
        if self.richest == NO_LABEL or most == label.gained:
            return most > label.gained
        cdef const Label* best = &self.labels[self.richest]
        return most > best.gained or (most == best.gained and label.cost < best.cost)

    cdef int search(self) noexcept nogil:
        cdef int layers = <int>clamp(popcount(self.wanted), 1, HORIZON), layer = -1, began = 0, fewest
        cdef HeapEntry entry
        cdef Label* label
        self.work = 0
        while self.heap.size:
            entry = heap_pop(&self.heap)
            label = &self.labels[entry.item]
            if label.expanded or entry.key != rank_of(label) or not self.can_improve(label):
                continue
            if label.gained != layer:
                layer, began = label.gained, self.work
            if layer >= HORIZON or (self.work > MOST_WORK and self.richest != NO_LABEL):
                self.cut_short = True
                break
            fewest = self.fewest_lost_beyond(layer)
            if fewest == NONE_YET or fewest >= label.lost and (
                (self.work - began) * layers < USUAL_WORK * (1 if fewest == label.lost else PERSISTENCE)
            ):
                label.expanded = True
                self.expand(entry.item)
        return self.safest if self.cut_short else self.richest

    cdef uint64_t prospects(self, int label) noexcept nogil:
        cdef const Label* last = &self.labels[label]
        cdef uint64_t beyond = self.reachability.at(last.places[CIRCLE], last.places[RECTANGLE])[0]
        return last.taken | (beyond & self.wanted if self.cut_short else 0)
