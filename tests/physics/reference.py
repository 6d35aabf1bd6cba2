"""The game's physics done plainly, in float32: every vertex is tested and both lists are sorted on every substep."""

import math
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from tests.physics.reference_shapes import TAU, Shape, f, sort_ends

DT, DRAG, ZERO = f(0.0005), f(0.001), f(0)


@dataclass
class Contact:
    name: int
    at: tuple
    normal: tuple
    depth: np.float32
    totals: dict = field(default_factory=lambda: {"normal": ZERO, "tangent": ZERO})


def dot(first, second):
    return first[0] * second[0] + first[1] * second[1]


def find_contacts(older, younger):
    found = []
    for first_name, owner, other, sign in (0, younger, older, 1), (len(younger.xs), older, younger, -1):
        for index, at, (x, y), depth in other.touches(owner):
            found.append(Contact(first_name + index, at, (x * sign, y * sign), depth))
            if len(found) == 2:
                return sorted(found, key=lambda contact: contact.depth)
    return found


class Constraint:
    def __init__(self, a, b, contact):
        self.a, self.b, self.totals = a, b, contact.totals
        self.normal = n = contact.normal
        self.tangent = t = (n[1], -n[0])
        self.arms = [(contact.at[0] - body.x, contact.at[1] - body.y) for body in (a, b)]
        linear = a.inverse_mass + b.inverse_mass
        self.normal_mass = 1 / (linear + self.leverage(0, n) + self.leverage(1, n))
        self.tangent_mass = 1 / (linear + (self.leverage(0, t) + self.leverage(1, t)))
        self.bias = f(-0.8) * (1 / DT) * min(ZERO, f(0.05) + contact.depth)
        self.rebound = self.closing("real", n) * ((a.bounce + b.bounce) * f(0.5))
        self.totals["bias"] = ZERO
        self.kick("real", *(n[axis] * self.totals["normal"] + t[axis] * self.totals["tangent"] for axis in (0, 1)))

    def leverage(self, side, direction):
        arm = self.arms[side]
        return (self.a, self.b)[side].inverse_inertia * (dot(arm, arm) - dot(arm, direction) * dot(arm, direction))

    def closing(self, kind, direction):
        (ax, ay, aw), (bx, by, bw), (ra, rb) = self.a.velocity[kind], self.b.velocity[kind], self.arms
        return dot(((-bw * rb[1] + bx) - (-aw * ra[1] + ax), (bw * rb[0] + by) - (aw * ra[0] + ay)), direction)

    def kick(self, kind, x, y):
        for body, arm, px, py in (self.a, self.arms[0], -x, -y), (self.b, self.arms[1], x, y):
            if body.inverse_mass:
                velocity = body.velocity[kind]
                velocity[0] += px * body.inverse_mass
                velocity[1] += py * body.inverse_mass
                velocity[2] += (arm[0] * py - arm[1] * px) * body.inverse_inertia

    def adjust(self, name, kind, direction, change, low=ZERO, high=np.inf):
        total = max(low, min(self.totals[name] + change, high))
        change, self.totals[name] = total - self.totals[name], total
        self.kick(kind, direction[0] * change, direction[1] * change)

    def resolve(self):
        n, t = self.normal, self.tangent
        self.adjust("normal", "real", n, self.normal_mass * -(self.closing("real", n) + self.rebound))
        self.adjust("bias", "bias", n, self.normal_mass * (-self.closing("bias", n) + self.bias))
        limit = (self.a.friction + self.b.friction) / 2 * self.totals["normal"]
        self.adjust("tangent", "real", t, self.tangent_mass * -self.closing("real", t), -limit, limit)


class Game:
    def __init__(self, level):
        self.level = level
        walls = [Shape(x, 400, 40, 800, friction=0.5, cell=4) for x in (20, 1260)]
        walls += [Shape(640, y, 1280, 40, cell=20) for y in (20, 780)]
        self.circle = Shape(*level.circle, 80, 80, friction=0.8, bounce=0.5, mass=3, is_round=True)
        self.rectangle = Shape(*level.rectangle, 100, 100, bounce=0.5, mass=5)
        self.diamonds = [Shape(x, y, 50, 50, angle=95) for x, y in level.diamonds]
        obstacles = [Shape(*box.center, box.width, box.height, blocks=box.blocks) for box in level.obstacles]
        self.shapes = [*walls, self.circle, self.rectangle, *self.diamonds, *obstacles]  # oldest first
        self.ends = [[(shape, high) for shape in self.shapes for high in (0, 1)] for _ in "xy"]
        self.pairs, self.spares, self.remade = {}, [], set()
        self.taken, self.airtime = 0, 200
        self.grounded = self.wedged = self.blocked = self.has_morphed = False

    def trace(self, circle, rectangle):
        rows = []
        for moves in zip(circle, rectangle, strict=True):
            self.frame(*map(int, moves))
            ball, box = ([it.x, it.y, *it.velocity["real"][:2], it.angle, it.velocity["real"][2]] for it in self.bodies)
            rows.append([self.taken, *ball, self.circle.width / 2, *box, self.rectangle.width, self.rectangle.height])
            if self.taken == 2 ** len(self.diamonds) - 1:
                break
        return np.array(rows, np.float32)

    @property
    def bodies(self):
        return self.circle, self.rectangle

    def frame(self, circle_move, rectangle_move):
        for _ in range(21):
            self.substep()
            self.push()
        self.airtime += 10
        self.circle.held = self.level.has_circle * {1: -1, 2: 1}.get(circle_move, 0)
        self.rectangle.held = self.level.has_rectangle * {5: -1, 6: 1}.get(rectangle_move, 0)
        if self.level.has_circle:
            self.move_circle(circle_move)
        if self.level.has_rectangle and rectangle_move in (7, 8):
            self.morph(taller=rectangle_move == 7)
        self.push()
        self.grounded = self.blocked = False

    def push(self):
        self.rectangle.force += 1000 * self.rectangle.held
        if self.circle.velocity["real"][2] * self.circle.held < 5:
            self.circle.torque += 25000 * self.circle.held

    def move_circle(self, move):
        radius = int(self.circle.width) // 2
        if move == 3 and (self.grounded or self.airtime < 200):
            self.circle.velocity["real"][1] = f(-(17500 // radius))
            self.airtime = self.airtime if self.grounded else 400
        elif move == 4 and radius < 60 and not self.wedged:
            self.circle.mass += 1
            self.remake(self.circle, 2 * radius + 2, 2 * radius + 2)

    def morph(self, taller):
        box = self.rectangle

        def heading(k):
            return math.degrees(math.atan2(-(box.ys[0] - box.ys[k]), 1 - (box.xs[0] - box.xs[k])))

        if any(abs(heading(4) - goal) < 5 for goal in (0, 180, -180, -45)):
            self.remake(box, box.height, box.width)
        w, h = box.width, box.height
        if abs(heading(12)) < 4 and taller and w - 3 > 50 and not self.blocked:
            gain = 3 * h / (w - 3)
            box.y -= gain / 2
            self.remake(box, w - 3, h + gain)
        elif abs(heading(12)) < 4 and not taller and h - 3 > 50:
            box.y += 3
            self.remake(box, w + 3 * w / (h - 3), h - 3)

    def remake(self, body, width, height):
        if body is self.rectangle:
            body.velocity["real"][2], self.has_morphed = ZERO, True
        body.resize(width, height)
        self.remove(body)
        self.shapes.append(body)
        for ends in self.ends:
            ends += [(body, 0), (body, 1)]
        self.remade.add(body)

    def remove(self, shape):
        self.shapes.remove(shape)
        self.ends = [[end for end in ends if end[0] is not shape] for ends in self.ends]

    def list_new_pairs(self):
        crowding = []
        for axis, ends in enumerate(self.ends):
            sort_ends(ends, axis)
            opened = np.cumsum([1 - 2 * high for _, high in ends])
            crowding.append(sum(count - 1 for count, (_, high) in zip(opened, ends, strict=True) if not high))
        lows = [shape for shape, high in self.ends[0 if crowding[0] < crowding[1] else 1] if not high]
        for earlier, later in sorted(combinations(range(len(lows)), 2), key=lambda pair: pair[::-1]):
            first, second = lows[earlier], lows[later]
            if (first.mass or second.mass) and first.meets(second):
                pair = tuple(sorted((first, second), key=self.shapes.index))
                if pair not in self.pairs:
                    self.pairs[pair] = self.spares.pop() if self.spares else []

    def collide(self, pair, previous):
        contacts = find_contacts(*pair)
        for contact in contacts:
            contact.totals = next((dict(old.totals) for old in previous if old.name == contact.name), contact.totals)
        character, other = pair if pair[0].mass else pair[::-1]
        if not contacts or other.blocks not in ("both", "circle" if character.is_round else "rectangle"):
            return []
        if other in self.diamonds:
            self.taken |= 1 << self.diamonds.index(other)
            if character is self.rectangle and not self.has_morphed:
                self.note_blocking(contacts)
            return []
        if self.circle not in pair:
            self.note_blocking(contacts)
        elif any(contact.at[1] > self.circle.middle() + int(self.circle.width) // 8 for contact in contacts):
            self.grounded, self.airtime = True, 0
        elif len(contacts) == 2:
            self.wedged = True
        return contacts

    def note_blocking(self, contacts):
        box = self.rectangle
        for x, y in (contact.at for contact in contacts):
            self.blocked |= bool(y < box.middle() and (x > box.xs[0] or x < box.xs[12]))

    def substep(self):
        self.spares += [self.pairs.pop(pair) for pair in list(self.pairs) if self.remade & set(pair)]
        self.remade.clear()
        for index, diamond in enumerate(self.diamonds):
            if self.taken >> index & 1 and diamond in self.shapes:
                self.remove(diamond)
        self.list_new_pairs()
        tested = {pair: self.collide(pair, previous) for pair, previous in self.pairs.items()}
        self.pairs = {pair: contacts for pair, contacts in tested.items() if contacts}
        self.spares += [[]] * (len(tested) - len(self.pairs))
        for body in self.bodies:
            vx, vy, spin = body.velocity["real"]
            body.velocity["real"] = [
                vx + (body.force - vx * DRAG) * body.inverse_mass * DT,
                vy + (300 * body.mass - vy * DRAG) * body.inverse_mass * DT,
                spin + (body.torque - spin * abs(spin) * DRAG) * body.inverse_inertia * DT,
            ]
            body.velocity["bias"], body.force, body.torque = [ZERO] * 3, ZERO, ZERO
        constraints = [Constraint(*pair, contact) for pair, contacts in self.pairs.items() for contact in contacts]
        for constraint in constraints * 5:
            constraint.resolve()
        for body in self.bodies:
            x, y, turn = (np.array(body.velocity["real"]) + np.array(body.velocity["bias"])) * DT
            body.x, body.y, body.angle = body.x + x, body.y + y, body.angle + turn
            while not 0 < body.angle <= TAU:
                body.angle += TAU if body.angle <= 0 else -TAU
            body.pose()
