"""Builds a level's lattices, and finds the points on them from which each target is achieved."""

from libc.math cimport fabs, hypot, sqrt
from libc.stdlib cimport malloc

from gfcore_ext.control.problem cimport PASSING_SPEED
from gfcore_ext.core.constants cimport (
    CIRCLE_RADIUS, FLAT_HEIGHT, FRAME_SECONDS, MAX_OBSTACLES, MIN_SIDE, RECTANGLE_AREA, ROLL_SPEED,
)
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, RECTANGLE, Body, Shape, World, first_elevator
from gfcore_ext.solver.heuristic.cost_field cimport (
    Way, begin_field, clear_field, continue_field, delay, frames_at, way_at,
)
from gfcore_ext.solver.heuristic.lattice cimport (
    COLUMNS, FREE, GROUND, NO_POINT, SPACING, Abilities, add_lift, mark_lattice, point_at, x_of, y_of,
)

cdef enum:                   # in pixels
    DOUBLE_JUMP = 350        # its height, a little under the most
    CIRCLE_LEAN = 120        # see Abilities
    CIRCLE_LEAP = 260
    RECTANGLE_CLIMB = 72
    RECTANGLE_LEAP = 104
    CIRCLE_GRASP = 62        # from its centre to a diamond that it takes
    THIN_GRASP = 48          # likewise for the rectangle, across its thin side,
    WIDE_GRASP = 112         # along the flat shape,
    TALL_GRASP = 128         # and along the tall one
    DIAMOND_RIM = 24         # how much nearer than its centre a diamond is touched
    SHAPE_SLACK = 4
    PARTNER_SPAN = 48        # how far to either side of a partner that stays put the circle can take off from it

cdef enum:
    WITHIN_REACH = 900       # frames: a costlier way to a ledge has impossible steps

cdef float FRAMES_PER_STRETCH = 0.3  # for each pixel that the rectangle must morph towards a diamond

cdef Pace CIRCLE_PACE = Pace(
    top_speed=ROLL_SPEED, acceleration=135, braking=160, up=3, down=2.5, takeoff=80, wants_a_step=False
)
cdef Pace RECTANGLE_PACE = Pace(
    top_speed=420, acceleration=145, braking=270, up=6, down=2.5, takeoff=20, wants_a_step=False
)


cdef bint build_model(
    RelaxedModel* model, const Problem* problem, const State* start, float reach_scale, Wavefront* front
) noexcept nogil:
    cdef const World* world = problem.world
    cdef const Body* rectangle = &start.characters[RECTANGLE].body
    cdef float jump = DOUBLE_JUMP * sqrt(reach_scale)
    cdef Abilities abilities
    model.steps_done += 1
    if model.steps_done == 1:
        model.paces[CIRCLE], model.paces[RECTANGLE] = CIRCLE_PACE, RECTANGLE_PACE
        model.paces[RECTANGLE].wants_a_step = problem.controls[CIRCLE]
        model.ledge_first = POINTS - 1
        abilities = Abilities(
            radius=CIRCLE_RADIUS - 1, climb=jump, lean=CIRCLE_LEAN * reach_scale, leap=CIRCLE_LEAP * reach_scale
        )
        if world.plays[CIRCLE]:
            mark_lattice(world, CIRCLE, abilities, &model.lattices[CIRCLE])
    elif model.steps_done == 2 and world.plays[RECTANGLE]:
        abilities = Abilities(
            radius=MIN_SIDE // 2, climb=RECTANGLE_CLIMB * reach_scale, lean=0, leap=RECTANGLE_LEAP * reach_scale
        )
        mark_lattice(world, RECTANGLE, abilities, &model.lattices[RECTANGLE])
    elif not (problem.controls[CIRCLE] and world.plays[RECTANGLE]):
        return True
    elif problem.controls[RECTANGLE]:
        return find_lifts(model, point_at(rectangle.x, rectangle.y), jump, front)
    else:
        add_lifts_at(model, rectangle.x, rectangle.y + start.characters[RECTANGLE].reach[1], jump)
        return True
    return False


cdef void add_lifts_at(RelaxedModel* model, float x, float ground, float climb) noexcept nogil:
    cdef int offset
    for offset in range(-PARTNER_SPAN // SPACING, PARTNER_SPAN // SPACING + 1):
        add_lift(&model.lattices[CIRCLE], point_at(x + offset * SPACING, ground - FLAT_HEIGHT // 2), climb)


cdef bint find_lifts(RelaxedModel* model, int start, float climb, Wavefront* front) noexcept nogil:
    """One step of going through the rectangle's ledges, from the lowest. Those that it can reach become lifts."""
    cdef const Lattice* lattice = &model.lattices[RECTANGLE]
    cdef CostField* field
    cdef int point
    if model.ledges == NULL:
        model.ledges = <CostField*>malloc(MAX_LEDGES * sizeof(CostField))
    if model.ledges == NULL or model.ledge_count == MAX_LEDGES:
        return True
    field = &model.ledges[model.ledge_count]
    if front.field == field:
        if continue_field(front) and field.ways[start].frames < WITHIN_REACH:
            for point in range(model.ledge_first, model.ledge_last + 1):
                model.ledge_of[point] = model.ledge_count
                add_lift(&model.lattices[CIRCLE], point, climb)
            model.ledge_count += 1
        return False
    point = model.ledge_first - 1
    while point > 0 and not lattice.flags[point] & GROUND:
        point -= 1
    if point <= 0:
        return True
    model.ledge_last = model.ledge_first = point
    while lattice.flags[model.ledge_first - 1] & GROUND:
        model.ledge_first -= 1
    clear_field(field)
    for point in range(model.ledge_first, model.ledge_last + 1):
        field.ways[point] = way_at(point, 0)
    begin_field(front, lattice, &model.paces[RECTANGLE], field)
    return False


cdef int boxes_near(const World* world, int who, const Shape* diamond, const Shape** boxes) noexcept nogil:
    """List the obstacles that may stand between a character and a diamond within its grasp."""
    cdef const Shape* box
    cdef int number, count = 0
    for number in range(FIRST_DIAMOND + world.diamond_count, first_elevator(world)):
        box = &world.shapes[number]
        if box.blocks >> who & 1 and count < MAX_OBSTACLES and TALL_GRASP > max(
            fabs(box.x - diamond.x) - box.width / 2, fabs(box.y - diamond.y) - box.height / 2
        ):
            boxes[count], count = box, count + 1
    return count


cdef bint in_sight(const Shape** boxes, int count, float x, float y, const Shape* diamond) noexcept nogil:
    """Whether none of the boxes lies between a character's rim and a diamond's."""
    cdef double length = hypot(diamond.x - x, diamond.y - y), share
    cdef int index, step
    for step in range(DIAMOND_RIM // SPACING, <int>(length - DIAMOND_RIM - SHAPE_SLACK) // SPACING + 1):
        share = step * SPACING / length
        for index in range(count):
            if fabs(x + (diamond.x - x) * share - boxes[index].x) < boxes[index].width / 2 \
                    and fabs(y + (diamond.y - y) * share - boxes[index].y) < boxes[index].height / 2:
                return False
    return True


cdef inline double frames_to_grasp(int who, double across, double down) noexcept nogil:
    """The frames it takes to stretch to a diamond that is so far from the centre, or -1 if it is too far."""
    if who == CIRCLE:
        return 0 if hypot(across, down) < CIRCLE_GRASP else -1
    if across < THIN_GRASP and down < TALL_GRASP or down < THIN_GRASP and across < WIDE_GRASP:
        return max(max(across, down) - THIN_GRASP, 0.0) * FRAMES_PER_STRETCH
    return -1


cdef inline void limit_shape(Way* way, double across, double down) noexcept nogil:
    """To stretch one way, the rectangle must be thin the other."""
    cdef double long_side = 2 * (max(across, down) - DIAMOND_RIM)
    way.limits[across > down] = <int>max(RECTANGLE_AREA / long_side, <double>FLAT_HEIGHT) + SHAPE_SLACK
    way.limits[across <= down] = way.to_limit = 0


cdef void mark_destination(const Lattice* lattice, const Problem* problem, CostField* field) noexcept nogil:
    cdef double distance, radius = problem.within + SPACING
    cdef int point
    for point in range(POINTS):
        if lattice.flags[point] and fabs(y_of(point) - problem.destination.y) <= radius:
            distance = hypot(x_of(point) - problem.destination.x, y_of(point) - problem.destination.y)
            if distance <= radius:
                field.ways[point] = way_at(point, max(distance - problem.within / 2, 0.0))
                field.ways[point].stops = problem.speed <= PASSING_SPEED


cdef void mark_target(
    const RelaxedModel* model, const Problem* problem, int who, int target, const CostField* onward, CostField* field
) noexcept nogil:
    clear_field(field)
    if problem.destination.wanted:
        mark_destination(&model.lattices[who], problem, field)
        return
    cdef const Shape* diamond = &problem.world.shapes[FIRST_DIAMOND + target]
    cdef const Shape* boxes[MAX_OBSTACLES]
    cdef int box_count = boxes_near(problem.world, who, diamond, boxes)
    cdef int first = point_at(diamond.x - TALL_GRASP, diamond.y - TALL_GRASP)
    cdef int last = point_at(diamond.x + TALL_GRASP, diamond.y + TALL_GRASP)
    cdef int row, column, point
    cdef double across, down, stretch
    cdef Way* way
    for row in range(first // COLUMNS, last // COLUMNS + 1):
        for column in range(first % COLUMNS, last % COLUMNS + 1):
            point = row * COLUMNS + column
            across, down = fabs(x_of(point) - diamond.x), fabs(y_of(point) - diamond.y)
            stretch = frames_to_grasp(who, across, down)
            if stretch >= 0 and model.lattices[who].flags[point] & FREE \
                    and in_sight(boxes, box_count, x_of(point), y_of(point), diamond):
                way = &field.ways[point]
                way[0] = onward.ways[point] if onward != NULL else way_at(point, 0)
                way.frames += stretch
                way.end, way.lift = point, NO_POINT
                if stretch > 0:
                    limit_shape(way, across, down)


cdef float frames_to_lift(const RelaxedModel* model, int lift, float x, float y, float velocity) noexcept nogil:
    if model.ledge_count == 0:
        return 0
    cdef const Pace* pace = &model.paces[RECTANGLE]
    cdef const CostField* field = &model.ledges[model.ledge_of[lift]]
    cdef const Way* way = &field.ways[point_at(x, y)]
    cdef float rest = x_of(lift) - (x_of(way.end) if way.run else x)
    return (
        frames_at(pace, field, x, y, velocity) + fabs(rest) / pace.top_speed / FRAME_SECONDS
        + delay(pace, rest, 0 if way.run else velocity, True)
    )
