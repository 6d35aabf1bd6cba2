# Outlines and their signed distance grids: see "Shapes" in docs/physics.md.

from gfcore_ext.physics.geometry cimport Point
from gfcore_ext.physics.types cimport Grid, Shape, Tables, World

cdef enum:
    LINES_PER_MARK = 64
    NO_MARKS = -1  # the first_node of the rectangle's grid

cdef extern from *:
    const float RIM "0.00001f"  # px inside a grid's edge, within which a point cannot touch

cdef void fill_tables(Tables* tables) noexcept nogil

# Lay a grid over local bounds. A `cell` of 0 means the game's default. Returns the number of nodes.
cdef long long lay_grid(Grid* grid, Point low, Point high, float cell) noexcept nogil
cdef long long lay_box_grid(Grid* grid, float width, float height, float cell) noexcept nogil
cdef long long lay_circle_grid(const Tables* tables, Grid* grid, int radius) noexcept nogil

cdef void fill_box_grid(const Shape* box, long long count, float* nodes) noexcept nogil
cdef void fill_circle_grid(
    const Tables* tables, const Grid* grid, int radius, long long count, float* nodes
) noexcept nogil

# A grid's lines come from adding up cells, so one that is not stored keeps marks to start from: the place of every
# LINES_PER_MARK-th column, and then row. They begin at minus its first_node. The rectangle's is small, and has none.
cdef void fill_marks(const Grid* grid, long long count, float* marks) noexcept nogil

# The four nodes around one cell of a box that has no stored grid, row by row.
cdef void box_cell(const World* world, const Shape* box, int column, int row, float* nodes) noexcept nogil
# Likewise, counting the columns and rows from the node at `origin`.
cdef void cell_nodes(
    float width, float height, Point origin, float cell, int column, int row, float* nodes
) noexcept nogil

# The y of a character's centroid, with the game's rounding.
cdef float middle_of(const Tables* tables, const Shape* shape, bint round) noexcept nogil
