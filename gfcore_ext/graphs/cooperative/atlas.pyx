"""A level's places, and every move that either character can make from each."""

from libc.math cimport isfinite
from libc.stdlib cimport calloc, free

from gfcore_ext.graphs.circle.flight cimport Landing, Motion, trace_flight
from gfcore_ext.graphs.circle.platforms cimport RADIUS
from gfcore_ext.graphs.cooperative.circle_moves cimport Airspace, add_circle_moves, close_airspace, open_airspace
from gfcore_ext.graphs.cooperative.moves cimport FALL, move_cost, usual_cost
from gfcore_ext.graphs.cooperative.places cimport (
    LEDGE,
    NOWHERE,
    PLATFORM,
    SEAT,
    append,
    find_places,
    place_below,
    seat_at,
)
from gfcore_ext.graphs.cooperative.rectangle_moves cimport add_rectangle_moves, add_rides_across, trace_fall

FRAME = ((-1e4, 760, 1e4, 1e4), (-1e4, -1e4, 1e4, 40), (-1e4, -1e4, 40, 1e4), (1240, -1e4, 1e4, 1e4))


cdef void group_moves(const Site* site, List* moves, List* leaders, Span start) noexcept nogil:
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
                if usual_cost(site, move) < usual_cost(site, leader):
                    slot[0] = i
                break
        else:
            move.group = leaders.count
            slot = <int*>append(leaders, sizeof(int))
            if slot:
                slot[0] = i


cdef class Atlas:
    """Places and moves on the circle's `terrain`, and among the rectangle's `boxes` (left, top, right, bottom)."""

    def __cinit__(self, Terrain terrain not None, boxes):
        cdef List moves = List(NULL, 0, 0, False), leaders = List(NULL, 0, 0, False)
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
        self.site.scene, self.site.boxes, self.site.box_count = &terrain.scene, self.boxes, len(boxes)
        with nogil:
            complete = find_places(&self.site) and self.survey(&moves, &leaders)
        self.moves, self.leaders = <Move*>moves.items, <int*>leaders.items
        if not complete:
            raise OverflowError("too many moves")

    def __dealloc__(self):
        free(self.boxes)
        free(self.site.places)
        free(self.moves)
        free(self.leaders)
        free(self.spans)

    cdef bint survey(self, List* moves, List* leaders) noexcept nogil:
        cdef const Site* site = &self.site
        cdef Airspace airspace
        cdef int place
        self.spans = <Span*>calloc(site.place_count + 1, sizeof(Span))
        cdef bint complete = open_airspace(site, &airspace) and self.spans != NULL
        for place in range(site.place_count):
            if not complete:
                break
            if site.places[place].kind == LEDGE:
                add_rectangle_moves(site, place, moves)
            else:
                add_circle_moves(site, &airspace, place, moves)
            if site.places[place].kind == SEAT:
                add_rides_across(site, place, moves)
            group_moves(site, moves, leaders, self.spans[place])
            self.spans[place + 1] = Span(moves.count, leaders.count)
            complete = not (moves.overflowed or leaders.overflowed)
        close_airspace(&airspace)
        return complete

    def places(self):
        """Each place's kind, left, right, y and ledge."""
        return [(<int>p.kind, p.left, p.right, p.y, p.ledge) for p in self.site.places[:self.site.place_count]]

    def move_records(self):
        """Every move, as the bytes of its struct."""
        cdef Py_ssize_t count = self.spans[self.site.place_count].move
        return (<char*>self.moves)[:count * sizeof(Move)] if count else b""

    def alternatives(self, int index, unsigned long long diamonds, double circle_x, double rectangle_x):
        """The (cost, index) of each move that goes where move `index` goes and takes `diamonds`, starting from here."""
        if not 0 <= index < self.spans[self.site.place_count].move:
            raise IndexError(f"no move {index}")
        cdef const Move* model = &self.moves[index]
        cdef const Move* move
        cdef int i
        found = []
        for i in range(self.spans[model.source].move, self.spans[model.source + 1].move):
            move = &self.moves[i]
            if move.target == model.target and move.helper == model.helper and move.diamonds & diamonds == diamonds:
                found.append((move_cost(&self.site, move, circle_x, rectangle_x), i))
        return found

    def settle(self, double circle_x, double circle_y, double rectangle_x, double rectangle_y):
        """The places below these centres, the circle's first, or -1 for none."""
        cdef int ledge = place_below(&self.site, LEDGE, rectangle_x, rectangle_y)
        cdef int place = place_below(&self.site, PLATFORM, circle_x, circle_y)
        cdef int seat = NOWHERE
        if ledge != NOWHERE and circle_y < rectangle_y - RADIUS and abs(circle_x - rectangle_x) < 64:
            if place == NOWHERE or self.site.places[place].y > 2 * rectangle_y - self.site.places[ledge].y:
                seat = seat_at(&self.site, ledge, circle_x)
        return place if seat == NOWHERE else seat, ledge

    def dropped_diamonds(self, double circle_x, double circle_y, double rectangle_x, double rectangle_y):
        """The diamonds that the circle and a square rectangle take if they are let go here."""
        cdef Move fall = Move(FALL, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0, 100, 0, 0)
        cdef Landing landing
        if rectangle_y > 0:
            trace_fall(&self.site, rectangle_x, rectangle_y, 0, &fall)
        if self.site.first_seat <= self.settle(circle_x, circle_y, rectangle_x, rectangle_y)[0]:
            return fall.diamonds
        if trace_flight(self.site.scene, Motion(circle_x, circle_y, 0, 0, 0), &landing, 1):
            return fall.diamonds | landing.diamonds
        return fall.diamonds
