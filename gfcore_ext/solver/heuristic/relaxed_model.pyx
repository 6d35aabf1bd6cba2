"""A level's lattices, and each character's ways to each diamond."""

from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free, malloc

from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, RECTANGLE, Body, Shape, State
from gfcore_ext.solver.heuristic.cost_field cimport (
    FRAMES_PER_SECOND, UNREACHED, Way, clear_field, delay, frames_at, frames_from, spread, way_at,
)
from gfcore_ext.solver.heuristic.lattice cimport (
    COLUMNS, FREE, GROUND, NO_POINT, Abilities, add_lift, point_at, survey, x_of, y_of,
)

cdef enum:
    FARTHEST_GRASP = 128     # pixels from a centre to a diamond that it can take
    DOUBLE_JUMP = 350        # pixels of height, a little under the most
    WITHIN_REACH = 900       # frames: a dearer way to a ledge has impossible steps


cdef bint in_sight(const World* world, int who, float x, float y, const Shape* diamond) noexcept nogil:
    """Whether nothing that blocks the character lies between a place and the rim of a diamond."""
    cdef double length = hypot(diamond.x - x, diamond.y - y), share
    cdef const Shape* box
    cdef int number, step
    for number in range(FIRST_DIAMOND + world.diamond_count, world.shape_count):
        box = &world.shapes[number]
        if not box.blocks >> who & 1 or max(fabs(box.x - x) - box.width / 2, fabs(box.y - y) - box.height / 2) > length:
            continue
        for step in range(3, <int>(length - 28) // 8 + 1):
            share = step * 8 / length
            if fabs(x + (diamond.x - x) * share - box.x) < box.width / 2 \
                    and fabs(y + (diamond.y - y) * share - box.y) < box.height / 2:
                return False
    return True


cdef inline double grasp(int who, double across, double down) noexcept nogil:
    """The frames it takes to stretch to a diamond that is so far from the centre, or -1 if it is too far."""
    if who == CIRCLE:
        return 0 if hypot(across, down) < 62 else -1
    if across < 48 and down < FARTHEST_GRASP:
        return max(down - 48, 0.0) * 0.3
    return max(across - 48, 0.0) * 0.3 if down < 48 and across < 112 else -1


cdef inline void limit_shape(Way* way, double across, double down) noexcept nogil:
    """To stretch one way, the rectangle must be thin the other."""
    way.limits[across > down] = <int>max(5000 / (max(across, down) - 24), 52.0) + 4
    way.limits[across <= down] = way.to_limit = 0


cdef class RelaxedModel:
    """`reach_scale`, near 1, scales how high and far the characters are thought to get."""

    def __cinit__(self, CompiledWorld world not None, CompiledState start not None, float reach_scale):
        cdef const State* state = start.open_in(&world.world)
        cdef const Body* rectangle = &state.characters[RECTANGLE].body
        if not 0 < reach_scale < 10:
            raise ValueError("reach_scale must be between 0 and 10")
        cdef float jump = DOUBLE_JUMP * reach_scale ** 0.5
        self.owner, self.world = world, &world.world
        self.paces[CIRCLE] = Pace(
            top_speed=200, acceleration=135, braking=160, up=3, down=2.5, takeoff=80, wants_a_step=False
        )
        self.paces[RECTANGLE] = Pace(
            top_speed=420, acceleration=145, braking=270, up=6, down=2.5, takeoff=20,
            wants_a_step=self.world.plays[CIRCLE],
        )
        survey(self.world, CIRCLE, Abilities(39, jump, 120 * reach_scale, 260 * reach_scale), &self.lattices[CIRCLE])
        survey(self.world, RECTANGLE, Abilities(25, 72 * reach_scale, 0, 104 * reach_scale), &self.lattices[RECTANGLE])
        if self.world.plays[CIRCLE] and self.world.plays[RECTANGLE]:
            self.find_lifts(point_at(rectangle.x, rectangle.y), jump)

    def __dealloc__(self):
        cdef int diamond
        free(self.ledges)
        for diamond in range(64):
            free(self.diamonds[CIRCLE][diamond])
            free(self.diamonds[RECTANGLE][diamond])

    cdef int find_lifts(self, int start, float climb) except -1:
        cdef const Lattice* lattice = &self.lattices[RECTANGLE]
        cdef CostField* field
        cdef int first, last, point, count = 0
        self.ledges = <CostField*>calloc(MAX_LEDGES, sizeof(CostField))
        if self.ledges == NULL:
            raise MemoryError
        with nogil:
            for last in range(POINTS - 2, 0, -1):
                if count == MAX_LEDGES or not lattice.flags[last] & GROUND or lattice.flags[last + 1] & GROUND:
                    continue
                first, field = last, &self.ledges[count]
                while lattice.flags[first - 1] & GROUND:
                    first -= 1
                clear_field(field)
                for point in range(first, last + 1):
                    field.ways[point] = way_at(point, 0)
                if spread(lattice, &self.paces[RECTANGLE], field) and field.ways[start].frames < WITHIN_REACH:
                    for point in range(first, last + 1):
                        self.ledge_of[point] = count
                        add_lift(&self.lattices[CIRCLE], point, climb)
                    count += 1
        return 0

    cdef bint lead_to(self, int who, int diamond, const CostField* onward, CostField* field) noexcept nogil:
        cdef const Shape* goal = &self.world.shapes[FIRST_DIAMOND + diamond]
        cdef int first = point_at(goal.x - FARTHEST_GRASP, goal.y - FARTHEST_GRASP)
        cdef int last = point_at(goal.x + FARTHEST_GRASP, goal.y + FARTHEST_GRASP)
        cdef int row, column, point
        cdef double stretch
        clear_field(field)
        for row in range(first // COLUMNS, last // COLUMNS + 1):
            for column in range(first % COLUMNS, last % COLUMNS + 1):
                point = row * COLUMNS + column
                stretch = grasp(who, fabs(x_of(point) - goal.x), fabs(y_of(point) - goal.y))
                if stretch >= 0 and self.lattices[who].flags[point] & FREE \
                        and in_sight(self.world, who, x_of(point), y_of(point), goal):
                    field.ways[point] = onward.ways[point] if onward != NULL else way_at(point, 0)
                    field.ways[point].frames += stretch
                    field.ways[point].end, field.ways[point].lift = point, NO_POINT
                    if stretch > 0:
                        limit_shape(&field.ways[point], fabs(x_of(point) - goal.x), fabs(y_of(point) - goal.y))
        return spread(&self.lattices[who], &self.paces[who], field)

    cdef float frames_to_lift(self, int lift, float x, float y, float velocity) noexcept nogil:
        cdef const Pace* pace = &self.paces[RECTANGLE]
        cdef const CostField* field = &self.ledges[self.ledge_of[lift]]
        cdef const Way* way = &field.ways[point_at(x, y)]
        cdef float rest = x_of(lift) - (x_of(way.end) if way.run else x)
        return (
            frames_at(pace, field, x, y, velocity) + fabs(rest) / pace.top_speed * FRAMES_PER_SECOND
            + delay(pace, rest, 0 if way.run else velocity, True)
        )

    def measure(self, bint rectangle, int diamond):
        """Work out a character's ways to a diamond, for `leg`."""
        cdef CostField* field
        cdef bint fits
        if not 0 <= diamond < self.world.diamond_count:
            raise IndexError("no such diamond")
        field = <CostField*>malloc(sizeof(CostField))
        with nogil:
            fits = field != NULL and self.lead_to(rectangle, diamond, NULL, field)
        if fits and self.diamonds[rectangle][diamond] == NULL:
            self.diamonds[rectangle][diamond] = field
            return
        free(field)
        if not fits:
            raise MemoryError

    def leg(self, bint rectangle, int diamond, float x, float y, float velocity):
        """The way to a measured diamond: its frames, the (x, y, velocity) that it ends with, and any lift's (x, y)."""
        if not 0 <= diamond < self.world.diamond_count or self.diamonds[rectangle][diamond] == NULL:
            raise IndexError("that diamond is not measured")
        cdef const Way* way = &self.diamonds[rectangle][diamond].ways[point_at(x, y)]
        end = (x, y, 0.0) if way.end == NO_POINT else (
            x_of(way.end), y_of(way.end), 0.0 if way.stops else max(min(way.run * 8.0, 150.0), -150.0)
        )
        lift = None if rectangle or way.lift == NO_POINT else (x_of(way.lift), y_of(way.lift))
        return frames_from(&self.paces[rectangle], way, velocity), end, lift

    def lift_leg(self, float lift_x, float lift_y, float x, float y, float velocity):
        """The rectangle's frames to a lift that `leg` gave."""
        if self.ledges == NULL:
            raise ValueError("a level with one character has no lifts")
        return self.frames_to_lift(point_at(lift_x, lift_y), x, y, velocity)

    def farthest(self, uint64_t taken, float circle_x, float circle_y, float rectangle_x, float rectangle_y):
        """The frames to the farthest measured diamond that is not taken, for whichever character is nearer to it."""
        cdef int diamond, who
        cdef int points[2]
        cdef float nearer, farthest = 0
        points[CIRCLE], points[RECTANGLE] = point_at(circle_x, circle_y), point_at(rectangle_x, rectangle_y)
        for diamond in range(self.world.diamond_count):
            nearer = UNREACHED
            for who in range(2):
                if self.diamonds[who][diamond] != NULL and not taken >> diamond & 1:
                    nearer = min(nearer, self.diamonds[who][diamond].ways[points[who]].frames)
            farthest = max(farthest, nearer if nearer < UNREACHED else 0)
        return farthest
