"""Adds the rectangle's possible tops to the circle's scene, as platforms that flights note and pass through."""

from libc.stdlib cimport free

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FRAME_SECONDS, JUMP_SPEED
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, Scene, coast, landing_room
from gfcore_ext.graphs.circle.platforms cimport Platform
from gfcore_ext.graphs.cooperative.places cimport Layout, Place, catching_stance, inside, shapes_at
from gfcore_ext.graphs.rectangle.footing cimport FLAT, PITCH, height_of

cdef enum:
    EDGE_MARGIN = 12  # px from a drop, within which a catch would tip the rectangle off


cdef void add_tops(const Layout* layout, int index, Array* platforms, Array* tops) noexcept nogil:
    cdef const Place* seat = &layout.places[index]
    cdef double x = inside(seat, seat.left, EDGE_MARGIN), last = inside(seat, seat.right, EDGE_MARGIN), left
    cdef Platform* platform
    cdef Top* top
    cdef int shape
    while x <= last:
        left, shape = x, catching_stance(seat, x).shape
        while x <= last and (FLAT if shapes_at(seat, x) >> FLAT & 1 else catching_stance(seat, x).shape) == shape:
            x += PITCH
        platform, top = <Platform*>array_append(platforms, sizeof(Platform)), <Top*>array_append(tops, sizeof(Top))
        if platform and top:
            platform[0] = Platform(
                left=left - PITCH / 2, right=x - PITCH / 2, y=seat.y - height_of(shape) - CIRCLE_RADIUS,
                open_left=False, open_right=False, solid=False,
            )
            top[0] = Top(index, shape)


cdef bint open_catch_scene(const Layout* layout, CatchScene* catches) noexcept nogil:
    cdef Array platforms = empty_array(), tops = empty_array()
    cdef Platform* platform
    cdef int i
    for i in range(layout.first_seat):
        platform = <Platform*>array_append(&platforms, sizeof(Platform))
        if array_append(&tops, sizeof(Top)) and platform:
            platform[0] = layout.scene.platforms[i]
    for i in range(layout.first_seat, layout.first_ledge):
        add_tops(layout, i, &platforms, &tops)
    catches.scene, catches.tops = layout.scene[0], <Top*>tops.items
    catches.scene.platforms, catches.scene.platform_count = <Platform*>platforms.items, platforms.count
    return not (platforms.failed or tops.failed)


cdef void close_catch_scene(CatchScene* catches) noexcept nogil:
    free(<void*>catches.scene.platforms)
    free(catches.tops)


cdef bint jump_again(const Scene* scene, Motion* motion) noexcept nogil:
    if not coast(scene, motion, SECOND_JUMP_FRAMES * FRAME_SECONDS):
        return False
    motion.vy = -JUMP_SPEED
    return True


cdef double spare_room(const Scene* scene, const Landing* landing) noexcept nogil:
    cdef const Platform* platform = &scene.platforms[landing.platform]
    cdef double room = landing_room(scene, platform, landing)
    if platform.open_left:
        room = min(room, landing.x - platform.left)
    if platform.open_right:
        room = min(room, platform.right - landing.x)
    return room
