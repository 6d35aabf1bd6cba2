"""Plans that can be cut and joined. A joined one is not a run that any moves make, but steering bridges the seams."""

from libc.math cimport INFINITY, fabs
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, FLATTER, JUMP, RECTANGLE, RUNNING, State
from gfcore_ext.control.distance cimport Pose, gap, snapshot_of

cdef enum:
    LONGEST = 1 << 28
    CALM_SPEED = 40      # vertical
    DIAMOND_GAP = 100    # pixels by which a frame is less like a state for each diamond that it is behind
    KNOCK = 75           # a change of vertical speed in one frame
    TIGHT_ENTRY = 5      # pixels of gap that are mended with no calm frames,
    LOOSE_ENTRY = 14     # and with LONG_CALM


cdef class Trajectory:
    """Get one from `Trajectory.play`, or from parts of others."""

    def __dealloc__(self):
        free(self.waypoints)

    cdef int reserve(self, CompiledWorld world, Py_ssize_t length) except -1:
        self.waypoints = <Waypoint*>calloc(length + 1, sizeof(Waypoint)) if length < LONGEST else NULL
        if self.waypoints == NULL:
            raise MemoryError
        self.owner, self.world, self.length = world, &world.world, length
        return 0

    @staticmethod
    def play(
        CompiledWorld world not None, CompiledState state not None, bytes circle not None, bytes rectangle not None
    ):
        """The course that these move codes make. Steps `state` in place."""
        cdef State* live = state.open_in(&world.world)
        cdef Trajectory course = Trajectory()
        cdef Waypoint* waypoint
        cdef int frame = 0
        if len(circle) != len(rectangle) or max(circle + rectangle, default=0) > FLATTER:
            raise ValueError("each character needs as many move codes as the other")
        course.reserve(world, len(circle))
        while frame < course.length and live.status == RUNNING:
            waypoint = &course.waypoints[frame]
            waypoint.snapshot = snapshot_of(live)
            waypoint.moves[CIRCLE], waypoint.moves[RECTANGLE] = circle[frame], rectangle[frame]
            advance(course.world, live, waypoint.moves[CIRCLE], waypoint.moves[RECTANGLE], 1)
            frame += 1
        course.length, course.waypoints[frame].snapshot = frame, snapshot_of(live)
        course.mark_events()
        return course

    def then(self, Trajectory other not None, int first=0):
        """This course, and then another from its frame `first`."""
        cdef Trajectory joined = Trajectory()
        if self.world == NULL or other.world != self.world or not 0 <= first <= other.length:
            raise ValueError("the courses must be of one level, and the frame must be one of the second's")
        joined.reserve(self.owner, self.length + other.length - first)
        memcpy(joined.waypoints, self.waypoints, self.length * sizeof(Waypoint))
        memcpy(joined.waypoints + self.length, other.waypoints + first, (other.length - first + 1) * sizeof(Waypoint))
        return joined

    def moves_at(self, int frame):
        """The circle's and the rectangle's; nothing outside the course."""
        if not 0 <= frame < self.length:
            return 0, 0
        return self.waypoints[frame].moves[CIRCLE], self.waypoints[frame].moves[RECTANGLE]

    def gap_at(self, int frame, CompiledState state not None):
        """How far a state is from a frame of the course, in pixels. Infinite if it lacks a diamond taken by then."""
        if self.world == NULL or not 0 <= frame <= self.length:
            raise IndexError("the course has no such frame")
        cdef Snapshot snapshot = snapshot_of(state.open_in(self.world))
        if self.waypoints[frame].snapshot.taken & ~snapshot.taken:
            return INFINITY
        return gap(self.world, &snapshot, &self.waypoints[frame].snapshot)

    def nearest(self, CompiledState state not None):
        """The frame that a state is most like, of those before the first diamond that it lacks."""
        if self.world == NULL:
            raise ValueError("the course is empty")
        cdef Snapshot snapshot = snapshot_of(state.open_in(self.world))
        cdef const Snapshot* other
        cdef double distance, least = INFINITY
        cdef int frame, best = 0
        for frame in range(self.length + 1):
            other = &self.waypoints[frame].snapshot
            if other.taken & ~snapshot.taken:
                break
            distance = gap(self.world, &snapshot, other) + DIAMOND_GAP * popcount(snapshot.taken & ~other.taken)
            if distance < least:
                best, least = frame, distance
        return best

    cdef void mark_events(self) noexcept nogil:
        cdef int frame, who, calm = LONG_CALM
        cdef Waypoint* waypoint
        cdef const Pose* before
        cdef const Pose* after
        for frame in range(self.length, -1, -1):
            calm = min(calm + 1, <int>LONG_CALM)
            waypoint = &self.waypoints[frame]
            for who in range(2):
                before, after = &waypoint.snapshot.poses[who], &waypoint[frame < self.length].snapshot.poses[who]
                if self.world.plays[who] and fabs(before.vy) > CALM_SPEED:
                    calm = 0
                waypoint.knock |= fabs(after.vx - before.vx) > KNOCK / 3 or fabs(after.vy - before.vy) > KNOCK and (
                    waypoint.moves[who] != JUMP or before.vy > KNOCK
                )
            waypoint.calm = calm

    cdef int find_entry(self, const Snapshot* snapshot, int barred, int allowed) noexcept nogil:
        cdef const Waypoint* waypoint
        cdef int frame, who = CIRCLE if self.world.plays[CIRCLE] else RECTANGLE
        for frame in range(self.length - LONG_CALM, -1, -2):
            waypoint = &self.waypoints[frame]
            if fabs(waypoint.snapshot.poses[who].x - snapshot.poses[who].x) > LOOSE_ENTRY or barred <= frame < allowed:
                continue
            if not waypoint.snapshot.taken & ~snapshot.taken and gap(self.world, snapshot, &waypoint.snapshot) \
                    < TIGHT_ENTRY + <double>(LOOSE_ENTRY - TIGHT_ENTRY) * waypoint.calm / <double>LONG_CALM:
                return frame
        return -1
