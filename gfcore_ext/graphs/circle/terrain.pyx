"""A level as the circle sees it, for Python."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport fabs

from gfcore_ext.core.constants cimport GRAVITY, JUMP_SPEED
from gfcore_ext.graphs.circle.flight cimport (
    Flight, Landing, Motion, fall_from, jump_from, landing_room, next_bounce, trace_flight,
)
from gfcore_ext.graphs.circle.moves cimport trace_to_second_jump
from gfcore_ext.graphs.circle.platforms cimport MAX_SPANS, RADIUS, find_platforms, platform_at

cdef enum:
    MAX_BOXES = 4096
    GRAZE = 4  # px: the default of Scene.graze


cdef class Terrain:
    """Platforms and flights among `boxes` (left, top, right, bottom) and `diamonds` (x, y)."""

    def __cinit__(self, boxes, diamonds, double gravity=GRAVITY, double jump_speed=JUMP_SPEED, double graze=GRAZE):
        cdef int i
        boxes, diamonds = tuple(boxes), tuple(diamonds)
        if len(boxes) > MAX_BOXES or len(diamonds) > MAX_DIAMONDS:
            raise ValueError(f"at most {MAX_BOXES} boxes and {MAX_DIAMONDS} diamonds")
        if not (1 <= gravity <= 1e6 and 0 <= jump_speed <= 1e6 and -RADIUS < graze < RADIUS):
            raise ValueError("gravity, jump speed or graze is out of range")
        self.boxes = <Box*>PyMem_Malloc((len(boxes) + 1) * sizeof(Box))
        self.found = <Platform*>PyMem_Malloc((len(boxes) + 1) * MAX_SPANS * sizeof(Platform))
        if not self.boxes or not self.found:
            raise MemoryError
        for i, (left, top, right, bottom) in enumerate(boxes):
            self.boxes[i] = Box(finite(left), finite(top), finite(right), finite(bottom))
        for i, (x, y) in enumerate(diamonds):
            self.diamonds[i] = Point(finite(x), finite(y))
        self.scene = Scene(
            boxes=self.boxes,
            platforms=self.found,
            diamonds=&self.diamonds[0],
            box_count=len(boxes),
            platform_count=0,
            diamond_count=len(diamonds),
            gravity=gravity,
            jump_speed=jump_speed,
            graze=graze,
        )
        with nogil:
            self.scene.platform_count = find_platforms(self.boxes, self.scene.box_count, self.found)

    def __dealloc__(self):
        PyMem_Free(self.boxes)
        PyMem_Free(self.found)

    cdef const Platform* platform(self, int index) except NULL:
        if not 0 <= index < self.scene.platform_count:
            raise IndexError(f"no platform {index}")
        return &self.found[index]

    def platforms(self):
        """Each platform's left, right, y, open_left and open_right."""
        return [(p.left, p.right, p.y, p.open_left, p.open_right) for p in self.found[:self.scene.platform_count]]

    def platform_at(self, double x, double y, double slack):
        """The platform on which a circle centred here stands, or -1."""
        return platform_at(self.found, self.scene.platform_count, x, y, slack)

    def trace(self, double x, double y, double vx, double vy, double rim):
        """The flight's platform, x, vx, vy, seconds, diamonds, bounces, corners and room; None if it never lands."""
        cdef Landing end
        if not trace_flight(&self.scene, Motion(x, y, vx, vy, rim), &end, 1):
            return None
        room = landing_room(&self.scene, &self.found[end.platform], &end)
        return end.platform, end.x, end.vx, end.vy, end.seconds, end.diamonds, end.bounces, end.corners, room

    def jump(self, int platform, double x, double vx):
        """The x, y, vx, vy and rim speed at the start of a jump."""
        return unpack(jump_from(&self.scene, self.platform(platform), x, vx))

    def fall(self, int platform, double vx):
        """Like `jump`, for rolling off the end of a platform."""
        return unpack(fall_from(&self.scene, self.platform(platform), vx))

    def second_jump(self, int kind, double x, double y, double vx, double vy, double rim):
        """The seconds until the jump that a leap of this kind makes in the air, and the motion then; or None."""
        cdef Motion motion = Motion(x, y, vx, vy, rim)
        cdef Flight flight
        if not trace_to_second_jump(&self.scene, kind, &motion, rim, &flight):
            return None
        return flight.landing.seconds, unpack(motion)

    def bounce(self, double x, double y, double vx, double vy, double rim):
        """The seconds until the next contact, and the motion just after it."""
        cdef Motion motion = Motion(x, y, vx, vy, rim)
        cdef double seconds = next_bounce(&self.scene, &motion)
        return seconds, unpack(motion)


cdef double finite(double number) except? -1:
    if not fabs(number) <= 1e15:
        raise ValueError("coordinates must be finite")
    return number


cdef tuple unpack(Motion motion):
    return motion.x, motion.y, motion.vx, motion.vy, motion.rim
