"""A level's places, and every move that either character can make from each."""

from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, RECTANGLE_SIDE
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, Point, Scene, trace_flight
from gfcore_ext.graphs.circle.terrain cimport Terrain
from gfcore_ext.graphs.cooperative.circle_moves cimport add_circle_moves
from gfcore_ext.graphs.cooperative.flights cimport close_catch_scene, open_catch_scene
from gfcore_ext.graphs.cooperative.moves cimport Move, usual_cost
from gfcore_ext.graphs.cooperative.places cimport (
    LEDGE,
    PLATFORM,
    Layout,
    Place,
    find_places,
    is_seat,
    place_below,
    seat_at,
)
from gfcore_ext.graphs.cooperative.rectangle_moves cimport add_rectangle_moves, add_rides_across
from gfcore_ext.graphs.rectangle.dynamics cimport overlap
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.graphs.rectangle.model cimport RectangleModel

cdef enum:  # px
    SEATED_OFFSET = 64  # the farthest from the rectangle's centre that a circle is taken to come down on it
    SURE_OVERLAP = 8    # of the rectangle with a diamond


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
    """Places and moves on the circle's `terrain` and the rectangle's `model`.

    A `thorough` table has about five times as many of the circle's jumps, and the least reliable among them.
    """

    def __cinit__(self, Terrain terrain not None, RectangleModel model not None, bint thorough=False):
        cdef Array moves = empty_array(), leaders = empty_array()
        cdef bint complete
        self.terrain, self.model, self.layout.scene = terrain, model, &terrain.scene
        self.thorough = thorough
        with nogil:
            complete = (
                find_places(&self.layout, model.footing)
                and open_catch_scene(&self.layout, &self.catches)
                and self.find_moves(&moves, &leaders)
            )
        self.moves, self.leaders = <Move*>moves.items, <int*>leaders.items
        self.move_count, self.group_count = moves.count, leaders.count
        if not complete:
            raise OverflowError("too many moves")

    def __dealloc__(self):
        close_catch_scene(&self.catches)
        free(self.layout.places)
        free(self.moves)
        free(self.leaders)
        free(self.spans)

    cdef bint find_moves(self, Array* moves, Array* leaders) noexcept nogil:
        cdef const Layout* layout = &self.layout
        cdef int place
        self.spans = <Span*>calloc(layout.place_count + 2, sizeof(Span))
        for place in range(layout.place_count + 1):
            if self.spans == NULL or moves.failed or leaders.failed:
                return False
            if place < layout.first_ledge:
                add_circle_moves(layout, &self.catches, place, self.thorough, moves)
            else:
                add_rectangle_moves(layout, self.model, place if place < layout.place_count else NOWHERE, moves)
            if is_seat(layout, place):
                add_rides_across(layout, self.model.footing, place, moves)
            group_moves(layout, moves, leaders, self.spans[place])
            self.spans[place + 1] = Span(moves.count, leaders.count)
        return not (moves.failed or leaders.failed)

    cdef int ledge_below(self, double x, double y) noexcept nogil:
        """Where a rectangle centred here comes down. At its start it may first be pushed out of an obstacle."""
        cdef int ledge = place_below(&self.layout, LEDGE, x, y), i
        cdef const Span* start = &self.spans[self.layout.place_count]
        if x != self.model.start_x or y != self.model.start_y or start[0].move == start[1].move:
            return ledge
        for i in range(start[0].move, start[1].move):
            if self.moves[i].target == ledge:
                return ledge
        return self.moves[start.move].target

    def places(self):
        """Each place's kind, left, right, y and ledge."""
        return [(<int>p.kind, p.left, p.right, p.y, p.ledge) for p in self.layout.places[:self.layout.place_count]]

    def move_records(self):
        """Every move, as the bytes of its struct."""
        return (<char*>self.moves)[:self.move_count * sizeof(Move)] if self.move_count else b""

    def settle(self, double circle_x, double circle_y, double rectangle_x, double rectangle_y):
        """The places below these centres, the circle's first, or -1 for none."""
        cdef const Place* places = self.layout.places
        cdef int ledge = self.ledge_below(rectangle_x, rectangle_y)
        cdef int place = place_below(&self.layout, PLATFORM, circle_x, circle_y), seat = NOWHERE
        if ledge != NOWHERE and circle_y < rectangle_y - CIRCLE_RADIUS and fabs(circle_x - rectangle_x) < SEATED_OFFSET:
            if place == NOWHERE or places[place].y > 2 * rectangle_y - places[ledge].y:
                seat = seat_at(&self.layout, ledge, circle_x)
        return place if seat == NOWHERE else seat, ledge

    def dropped_diamonds(self, double circle_x, double circle_y, double rectangle_x, double rectangle_y):
        """The diamonds that the circle and a square rectangle take if they are let go here."""
        cdef const Scene* scene = self.layout.scene
        cdef uint64_t dropped = 0
        cdef Landing landing
        cdef Point diamond
        cdef double bottom
        cdef int place, ledge, i
        place, ledge = self.settle(circle_x, circle_y, rectangle_x, rectangle_y)
        for i in range(scene.diamond_count if ledge != NOWHERE else 0):
            diamond = scene.diamonds[i]
            bottom = min(max(diamond.y, rectangle_y) + RECTANGLE_SIDE / 2, self.layout.places[ledge].y)
            if overlap(RECTANGLE_SIDE, rectangle_x, bottom, diamond.x, diamond.y) > SURE_OVERLAP:
                dropped |= bit(i)
        if not is_seat(&self.layout, place) and trace_flight(scene, Motion(circle_x, circle_y, 0, 0, 0), &landing, 1):
            dropped |= landing.diamonds
        return dropped
