"""Measures a state's progress by the moment of an earlier run that it is most like."""

from libc.math cimport fabs, hypot, sqrt
from libc.stdlib cimport calloc, free

from gfcore_ext.core.bits cimport bit, lowest_bit
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, RECTANGLE, RUNNING, Body, Character, Shape

cdef enum:
    BEHIND = 12    # how far a match may move in one stride, in frames
    AHEAD = 60


cdef inline Likeness likeness_of(const State* state, int who) noexcept nogil:
    cdef const Character* character = &state.characters[who]
    cdef const Body* body = &character.body
    cdef float place = 0.5, speed = 0.15, form = 0.15, tilt = 25
    if who == CIRCLE:
        return Likeness([body.x * place, body.y * place, body.vx * speed, body.vy * speed, body.spin * 2, 0, 0, 0])
    return Likeness([
        body.x * place, body.y * place, body.vx * speed, body.vy * speed, body.spin * 3,
        character.reach[0] * form, character.reach[1] * form, character.shape.sin * character.shape.cos * tilt,
    ])


cdef inline double gap(const Character* character, double x, double y, int who) noexcept nogil:
    """Roughly, from a character's outline to a point."""
    if who == CIRCLE:
        return hypot(character.body.x - x, character.body.y - y) - character.shape.width / 2
    return hypot(
        max(fabs(character.body.x - x) - character.reach[0], 0.0),
        max(fabs(character.body.y - y) - character.reach[1], 0.0),
    )


cdef class Ghost:
    """The run that these move codes make from `start`."""

    def __cinit__(
        self, CompiledWorld world not None, CompiledState start not None,
        bytes circle not None, bytes rectangle not None,
    ):
        cdef CompiledState copy = CompiledState()
        cdef const uint8_t* circle_moves = circle
        cdef const uint8_t* rectangle_moves = rectangle
        cdef int count = min(len(circle), len(rectangle), world.world.frame_limit)
        cdef uint64_t taken
        copy.fill(start.open_in(&world.world), start.size)
        self.owner, self.moves = world, <uint8_t*>calloc(count + 1, 1)
        self.likenesses[CIRCLE] = <Likeness*>calloc(2 * (<size_t>count + 1), sizeof(Likeness))
        if self.moves == NULL or self.likenesses[CIRCLE] == NULL:
            raise MemoryError
        self.likenesses[RECTANGLE] = self.likenesses[CIRCLE] + count + 1
        with nogil:
            self.note_frame(copy.data, 0, 0)
            while self.length < count and copy.data.status == RUNNING:
                taken = copy.data.taken
                self.moves[self.length] = circle_moves[self.length] & 15 | rectangle_moves[self.length] << 4
                advance(&world.world, copy.data, circle_moves[self.length], rectangle_moves[self.length], 1)
                self.length += 1
                self.note_frame(copy.data, copy.data.taken & ~taken, self.length)

    def __dealloc__(self):
        free(self.moves)
        free(self.likenesses[CIRCLE])

    cdef void note_frame(self, const State* state, uint64_t newly_taken, int frame) noexcept nogil:
        cdef const World* world = &self.owner.world
        cdef const Character* circle = &state.characters[CIRCLE]
        cdef const Character* rectangle = &state.characters[RECTANGLE]
        cdef const Shape* diamond
        cdef int who, index
        for who in range(2):
            self.likenesses[who][frame] = likeness_of(state, who)
        if gap(rectangle, circle.body.x, circle.body.y, RECTANGLE) < circle.shape.width / 2 + 2:
            self.last_needed[CIRCLE] = self.last_needed[RECTANGLE] = frame
        while newly_taken:
            index = lowest_bit(newly_taken)
            newly_taken &= newly_taken - 1
            diamond = &world.shapes[FIRST_DIAMOND + index]
            who = world.plays[RECTANGLE] and not (
                world.plays[CIRCLE]
                and gap(circle, diamond.x, diamond.y, CIRCLE) < gap(rectangle, diamond.x, diamond.y, RECTANGLE)
            )
            self.takes[who] |= bit(index)
            self.taken_at[index] = self.last_needed[who] = frame

    cdef float frames_to_go(self, const State* state, int who, int* place) noexcept nogil:
        cdef Likeness own = likeness_of(state, who)
        cdef const Likeness* other
        cdef uint64_t owed = self.takes[who] & ~state.taken
        cdef int frame, trait, end = self.last_needed[who], last = min(place[0] + AHEAD, end)
        cdef float distance, nearest = 0, least = 1e30
        if place[0] >= end and not owed:
            return 0
        while owed:  # no match may pass a diamond that is still there
            last = min(last, self.taken_at[lowest_bit(owed)] - 1)
            owed &= owed - 1
        for frame in range(max(min(place[0], last) - BEHIND, 0), last + 1):
            other, distance = &self.likenesses[who][frame], 0
            for trait in range(TRAITS):
                distance += (own.traits[trait] - other.traits[trait]) * (own.traits[trait] - other.traits[trait])
            if distance / 10 - frame < least:  # of two that are about as like, the later
                least, nearest, place[0] = distance / 10 - frame, distance, frame
        return end - place[0] + 1.2 * sqrt(nearest)

    @property
    def subgoals(self):
        """(diamond, whether the rectangle took it, frame), in the order taken."""
        return sorted(
            [
                (index, self.takes[RECTANGLE] & bit(index) != 0, self.taken_at[index])
                for index in range(64) if (self.takes[CIRCLE] | self.takes[RECTANGLE]) & bit(index)
            ],
            key=lambda subgoal: subgoal[2],
        )
