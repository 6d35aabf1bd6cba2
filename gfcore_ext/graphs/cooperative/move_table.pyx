"""A level's places, and every move that either character can make from each."""

from libc.math cimport isfinite
from libc.stdlib cimport calloc, free

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.constants cimport ARENA_BOTTOM, ARENA_LEFT, ARENA_RIGHT, ARENA_TOP, CIRCLE_RADIUS, RECTANGLE_SIDE
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, trace_flight
from gfcore_ext.graphs.cooperative.circle_moves cimport (
    CatchScene,
    add_circle_moves,
    close_catch_scene,
    open_catch_scene,
)
from gfcore_ext.graphs.cooperative.moves cimport FALL, Move, move_cost, move_from, usual_cost
from gfcore_ext.graphs.cooperative.places cimport (
    LEDGE,
    NOWHERE,
    PLATFORM,
    SEAT,
    Layout,
    find_places,
    place_below,
    seat_at,
)
from gfcore_ext.graphs.cooperative.rectangle_moves cimport add_rectangle_moves, add_rides_across, trace_fall

FAR = 1e4
FRAME = (
    (-FAR, ARENA_BOTTOM, FAR, FAR),
    (-FAR, -FAR, FAR, ARENA_TOP),
    (-FAR, -FAR, ARENA_LEFT, FAR),
    (ARENA_RIGHT, -FAR, FAR, FAR),
)


cdef void group_moves(const Layout* layout, Array* moves, Array* leaders, Span start) noexcept nogil:
    """Group the newest place's moves by their outcome."""
    cdef Move* listed = <Move*>moves.items
    cdef Move* move
    cdef Move* leader
    cdef int* slot
    cdef int i, group
    for i in range(start.move, moves.count):
        move = &listed[i]
        for group in range(leaders.count - 1, start.group - 1, -1):
            slot = <int*>leaders.items + group
            leader = &listed[slot[0]]
            if leader.diamonds == move.diamonds and leader.target == move.target and leader.helper == move.helper:
                move.group = group
                if usual_cost(layout, move) < usual_cost(layout, leader):
                    slot[0] = i
                break
        else:
            move.group = leaders.count
            slot = <int*>array_append(leaders, sizeof(int))
            if slot:
                slot[0] = i


cdef class MoveTable:
    """Places and moves on the circle's `terrain`, and among the rectangle's `boxes` (left, top, right, bottom)."""

    def __cinit__(self, Terrain terrain not None, boxes):
        cdef Array moves = empty_array(), leaders = empty_array()
        cdef bint complete
        cdef int i
        boxes = (*FRAME, *boxes)
        self.terrain = terrain
        self.boxes = <Box*>calloc(len(boxes), sizeof(Box))
        if not self.boxes:
            raise MemoryError
        for i, (left, top, right, bottom) in enumerate(boxes):
            self.boxes[i] = Box(left, top, right, bottom)
            if not isfinite(self.boxes[i].left + self.boxes[i].top + self.boxes[i].right + self.boxes[i].bottom):
                raise ValueError("coordinates must be finite")
        self.layout.scene, self.layout.boxes, self.layout.box_count = &terrain.scene, self.boxes, len(boxes)
        with nogil:
            complete = find_places(&self.layout) and self.find_moves(&moves, &leaders)
        self.moves, self.leaders = <Move*>moves.items, <int*>leaders.items
        if not complete:
            raise OverflowError("too many moves")

    def __dealloc__(self):
        free(self.boxes)
        free(self.layout.places)
        free(self.moves)
        free(self.leaders)
        free(self.spans)

    cdef bint find_moves(self, Array* moves, Array* leaders) noexcept nogil:
        cdef const Layout* layout = &self.layout
        cdef CatchScene catches
        cdef int place
        self.spans = <Span*>calloc(layout.place_count + 1, sizeof(Span))
        cdef bint complete = open_catch_scene(layout, &catches) and self.spans != NULL
        for place in range(layout.place_count):
            if not complete:
                break
            if layout.places[place].kind == LEDGE:
                add_rectangle_moves(layout, place, moves)
            else:
                add_circle_moves(layout, &catches, place, moves)
            if layout.places[place].kind == SEAT:
                add_rides_across(layout, place, moves)
            group_moves(layout, moves, leaders, self.spans[place])
            self.spans[place + 1] = Span(moves.count, leaders.count)
            complete = not (moves.failed or leaders.failed)
        close_catch_scene(&catches)
        return complete

    def places(self):
        """Each place's kind, left, right, y and ledge."""
        return [(<int>p.kind, p.left, p.right, p.y, p.ledge) for p in self.layout.places[:self.layout.place_count]]

    def move_records(self):
        """Every move, as the bytes of its struct."""
        cdef Py_ssize_t count = self.spans[self.layout.place_count].move
        return (<char*>self.moves)[:count * sizeof(Move)] if count else b""

    def alternatives(self, int index, unsigned long long diamonds, double circle_x, double rectangle_x):
        """The (cost, index) of each move that goes where move `index` goes and takes `diamonds`, starting from here."""
        if not 0 <= index < self.spans[self.layout.place_count].move:
            raise IndexError(f"no move {index}")
        cdef const Move* model = &self.moves[index]
        cdef const Move* move
        cdef int i
        found = []
        for i in range(self.spans[model.source].move, self.spans[model.source + 1].move):
            move = &self.moves[i]
            if move.target == model.target and move.helper == model.helper and move.diamonds & diamonds == diamonds:
                found.append((move_cost(&self.layout, move, circle_x, rectangle_x), i))
        return found

    def settle(self, double circle_x, double circle_y, double rectangle_x, double rectangle_y):
        """The places below these centres, the circle's first, or -1 for none."""
        cdef int ledge = place_below(&self.layout, LEDGE, rectangle_x, rectangle_y)
        cdef int place = place_below(&self.layout, PLATFORM, circle_x, circle_y)
        cdef int seat = NOWHERE
        if ledge != NOWHERE and circle_y < rectangle_y - CIRCLE_RADIUS and abs(circle_x - rectangle_x) < 64:
            if place == NOWHERE or self.layout.places[place].y > 2 * rectangle_y - self.layout.places[ledge].y:
                seat = seat_at(&self.layout, ledge, circle_x)
        return place if seat == NOWHERE else seat, ledge

    def dropped_diamonds(self, double circle_x, double circle_y, double rectangle_x, double rectangle_y):
        """The diamonds that the circle and a square rectangle take if they are let go here."""
        cdef Move fall = move_from(0, FALL, 0, 0, RECTANGLE_SIDE)
        cdef Landing landing
        if rectangle_y > 0:
            trace_fall(&self.layout, rectangle_x, rectangle_y, 0, &fall)
        if self.layout.first_seat <= self.settle(circle_x, circle_y, rectangle_x, rectangle_y)[0]:
            return fall.diamonds
        if trace_flight(self.layout.scene, Motion(circle_x, circle_y, 0, 0, 0), &landing, 1):
            return fall.diamonds | landing.diamonds
        return fall.diamonds
