# What a manifold does to a state's flags: grounded, wedged and blocked. See step 2 of "A substep" in docs/physics.md.

from gfcore_ext.physics.collision.narrowphase cimport Manifold, ManifoldPoint
from gfcore_ext.physics.geometry cimport box_vertex, fabsf
from gfcore_ext.physics.shapes cimport middle_of
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Shape, State, World, radius_of


cdef inline bint is_clear_of_middle(float x, float y, float offset) noexcept nogil:
    """Whether a point so far above or below a centre compares with `middle` as with that centre.

    On screen the two are within 1 px.
    """
    return (offset > <float>2) & (fabsf(x) < <float>1400) & (fabsf(y) < <float>900)


cdef inline float middle_near(const World* world, const Shape* shape, bint round, float y) noexcept nogil:
    """The game's `middle`, or the centre where that compares alike with `y`."""
    if is_clear_of_middle(shape.x, shape.y, fabsf(y - shape.y)):
        return shape.y
    return middle_of(&world.tables, shape, round)


cdef inline void note_circle_contacts(const World* world, State* state, const Manifold* manifold) noexcept nogil:
    cdef const Shape* circle = &state.characters[CIRCLE].shape
    cdef float below = <float>(radius_of(state) >> 2)
    cdef float lowest = max(manifold.points[0].y, manifold.points[manifold.count - 1].y)
    if lowest > middle_near(world, circle, True, lowest - below) + below:
        state.grounded, state.airtime = True, 0
    elif manifold.count == 2:
        state.wedged = True


cdef inline void note_rectangle_contacts(const World* world, State* state, const Manifold* manifold) noexcept nogil:
    cdef const Shape* rectangle = &state.characters[RECTANGLE].shape
    cdef const ManifoldPoint* point
    cdef int index
    for index in range(manifold.count):
        point = &manifold.points[index]
        if not state.blocked and point.y < middle_near(world, rectangle, False, point.y):
            state.blocked = (
                point.x > box_vertex(&world.tables, rectangle, 0).x
                or point.x < box_vertex(&world.tables, rectangle, 12).x
            )
