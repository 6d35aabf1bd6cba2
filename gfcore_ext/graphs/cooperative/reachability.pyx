"""Which diamonds can be reached from each pair of places: a transitive closure, swept until nothing changes."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from gfcore_ext.graphs.cooperative.move_table cimport MoveTable, Span
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport Layout, is_seat
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE


cdef class Reachability:
    def __cinit__(self, MoveTable table not None):
        cdef const Layout* layout = &table.layout
        cdef bint changed = True
        cdef int circle, ledge
        self.table = table
        self.diamonds = <uint64_t*>calloc(
            <size_t>layout.first_ledge * (layout.place_count - layout.first_ledge) + 1, sizeof(uint64_t)
        )
        if self.diamonds == NULL:
            raise MemoryError
        with nogil:
            while changed:
                changed = False
                for ledge in range(layout.place_count - 1, layout.first_ledge - 1, -1):
                    for circle in range(layout.first_ledge - 1, -1, -1):
                        if circle < layout.first_seat or layout.places[circle].ledge == ledge:
                            changed |= self.spread(circle, ledge)

    def __dealloc__(self):
        free(self.diamonds)

    cdef uint64_t* at(self, int circle, int ledge) noexcept nogil:
        cdef int first_ledge = self.table.layout.first_ledge
        return self.diamonds + <Py_ssize_t>(ledge - first_ledge) * first_ledge + circle

    cdef bint spread(self, int circle, int ledge) noexcept nogil:
        cdef const Layout* layout = &self.table.layout
        cdef const Span* spans = self.table.spans
        cdef uint64_t before = self.at(circle, ledge)[0], found = before
        cdef const Move* move
        cdef int group, next_ledge
        for group in range(spans[circle].group, spans[circle + 1].group):
            move = &self.table.moves[self.table.leaders[group]]
            next_ledge = layout.places[move.target].ledge if is_seat(layout, move.target) else ledge
            if next_ledge == ledge or is_seat(layout, circle):
                found |= move.diamonds | self.at(move.target, next_ledge)[0]
        for group in range(spans[ledge].group, spans[ledge + (circle < layout.first_seat)].group):
            move = &self.table.moves[self.table.leaders[group]]
            if move.helper == NOWHERE or move.helper == circle:
                found |= move.diamonds | self.at(circle, move.target)[0]
        self.at(circle, ledge)[0] = found
        return found != before

    def diamonds_from(self, int circle, int ledge):
        """The mask of the diamonds that can be reached from a pair of places."""
        if not (0 <= circle < self.table.layout.first_ledge <= ledge < self.table.layout.place_count):
            raise IndexError(f"no such places: {circle}, {ledge}")
        return self.at(circle, ledge)[0]

    def diamonds_from_start(self, int circle, int ledge):
        """Likewise, but the rectangle may also steer its fall from the level's start."""
        cdef uint64_t found = self.diamonds_from(circle, ledge)
        cdef const Move* fall
        cdef int i
        for i in range(self.table.spans[self.table.layout.place_count].move, self.table.move_count):
            fall = &self.table.moves[i]
            if not is_seat(&self.table.layout, circle):
                found |= fall.diamonds | self.at(circle, fall.target)[0]
        return found
