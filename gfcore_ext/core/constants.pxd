# The constants of the game, each stated once. Python reads the same values from the module of this name.
#
# Lengths are pixels, and y grows downwards. Speeds and forces are per second of physics, which runs 5% faster than the
# game's clock. docs/physics.md has the rules that these numbers belong to.

cpdef enum:
    ARENA_WIDTH = 1280           # px, walls included
    ARENA_HEIGHT = 800           # px
    WALL = 40                    # px: the thickness of the walls, the ceiling and the floor
    ARENA_LEFT = WALL            # px: the inner faces of those four
    ARENA_TOP = WALL
    ARENA_RIGHT = ARENA_WIDTH - WALL
    ARENA_BOTTOM = ARENA_HEIGHT - WALL

    FRAMES_PER_SECOND = 100      # of the game's clock, by which runs are timed and scored
    SUBSTEPS = 21                # of physics in a frame
    SOLVER_ROUNDS = 5            # over all contacts in a substep
    GRAVITY = 300                # px/s²

    CIRCLE_RADIUS = 40           # px, at the start
    MAX_RADIUS = 60              # px, fully grown
    CIRCLE_MASS = 3              # at the start; each pixel of growth adds 1
    ROLL_TORQUE = 25000
    MAX_DRIVEN_SPIN = 5          # rad/s, from which rolling adds no torque
    ROLL_SPEED = MAX_DRIVEN_SPIN * CIRCLE_RADIUS  # px/s: the most that rolling reaches
    JUMP_IMPULSE = 17500         # px²/s: divided by the radius and rounded down, it is the speed of a jump
    JUMP_SPEED = 437             # px/s, at the starting radius. Cython cannot divide here unless `cdivision` is on
    AIRTIME_PER_FRAME = 10       # ms
    JUMP_WINDOW = 200            # ms of airtime before which the circle can still jump
    SPENT_AIRTIME = 400          # ms: what a jump in the air sets the airtime to

    RECTANGLE_SIDE = 100         # px, at the start
    RECTANGLE_AREA = RECTANGLE_SIDE * RECTANGLE_SIDE  # px², in every shape
    RECTANGLE_MASS = 5
    SLIDE_FORCE = 1000
    MORPH_STEP = 3               # px that one frame of morphing takes off a side
    MIN_SIDE = 50                # px: no side shrinks to this
    FLAT_HEIGHT = 52             # px: the flattest and the tallest that the square becomes in whole steps
    TALL_HEIGHT = 192

    DIAMOND_SIDE = 50            # px
    DIAMOND_ANGLE = 95           # rad: the game means degrees, and gets 43° this way

    ELEVATOR_SPEED = 50          # px/s
    ELEVATOR_MASS = 1000000
    ELEVATOR_TURN_GAP = 10       # px from the end of its path, within which an elevator turns round

    MAX_SENSOR_LAG = 5           # frames by which the game's sensors have been seen to trail

cpdef enum:                      # gfcore's own limits
    MAX_DIAMONDS = 64            # a set of them is one word
    MAX_OBSTACLES = 512
    MAX_ELEVATORS = 32
    DEFAULT_MAX_SECONDS = 120    # of the game's clock, for a level with no time limit

cdef extern from *:              # these are doubles: cast them where the game's float32 arithmetic matters
    """
    #define GF_SUBSTEP_SECONDS 0.0005
    """
    const double SUBSTEP_SECONDS "GF_SUBSTEP_SECONDS"
    const double FRAME_SECONDS "0.0105"    # of physics: SUBSTEPS of the above
    const double DRAG "0.001"              # force for each px/s, and torque for each (rad/s)²
    const double ALLOWED_DEPTH "0.05"      # px of overlap that the contact solver leaves alone
    const double BIAS_FACTOR "0.8"         # the share of any more that it undoes in a substep
    const double CIRCLE_FRICTION "0.8"     # a contact uses the mean of its two shapes'
    const double RECTANGLE_FRICTION "0.2"
    const double WALL_FRICTION "0.5"       # of the two side walls
    const double OBSTACLE_FRICTION "0.2"   # and of the ceiling and the floor
    const double CHARACTER_RESTITUTION "0.5"  # likewise averaged
    const double OBSTACLE_RESTITUTION "0.2"   # walls too
