"""Outlines, distance grids and the sort of their ends, for the plain reference."""

import math

import numpy as np

f = np.float32
TAU = f(2 * math.pi)
QUARTERS = np.array([-0.5, -0.25, 0, 0.25], f)
BOX_X = np.concatenate([np.full(4, -0.5, f), QUARTERS, np.full(4, 0.5, f), -QUARTERS])
BOX_Y = np.roll(BOX_X, -4)
ROUND = (np.arange(50, dtype=f) * (TAU / 50)).astype(float)


def mix(start, end, share):
    return start + (end - start) * share


class Shape:
    def __init__(
        self, x, y, width, height, *, friction=0.2, bounce=0.2, mass=0, cell=0, angle=0, blocks="both", is_round=False
    ):
        self.x, self.y, self.friction, self.bounce, self.mass = map(f, (x, y, friction, bounce, mass))
        self.fixed_cell, self.blocks, self.is_round, self.held = f(cell), blocks, is_round, 0
        self.velocity = {"real": [f(0)] * 3, "bias": [f(0)] * 3}
        self.resize(width, height, f(angle))

    def resize(self, width, height, angle=0):
        self.width, self.height = w, h = f(width), f(height)
        if self.is_round:
            self.outline = np.array([w / 2 * np.cos(ROUND).astype(f), -w / 2 * np.sin(ROUND).astype(f)])
        else:
            self.outline = np.array([BOX_X * w, BOX_Y * h])
        inertia = f(0.5) * self.mass * (w / 2 * (w / 2)) if self.is_round else self.mass * (w * w + h * h) / 12
        self.inverse_mass, self.inverse_inertia = (1 / self.mass, 1 / inertia) if self.mass else (f(0), f(0))
        self.low, self.high = self.outline.min(axis=1), self.outline.max(axis=1)
        self.cell = self.fixed_cell or f(0.1) * min(self.high - self.low)
        self.nodes, self.angle, self.force, self.torque = {}, f(angle), f(0), f(0)
        while self.angle > TAU:
            self.angle -= TAU
        self.pose()

    def pose(self):
        self.cos, self.sin = c, s = f(math.cos(self.angle)), f(math.sin(self.angle))
        x, y = self.outline
        self.xs, self.ys = (x * c - y * s) + self.x, (x * s + y * c) + self.y
        self.bounds = [(float(values.min()), float(values.max())) for values in (self.xs, self.ys)]

    def meets(self, other):
        return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(self.bounds, other.bounds, strict=True))

    def middle(self):
        px, py, qx, qy = self.xs, self.ys, np.roll(self.xs, -1), np.roll(self.ys, -1)
        area = np.cumsum(np.column_stack([px * qy, -(py * qx)]))[-1]
        return np.cumsum((py + qy) * -(px * qy - qx * py))[-1] * (1 / (abs(area / 2) * 6))

    def node(self, column, row):
        if (column, row) not in self.nodes:
            x, y = (
                np.cumsum([low] + [self.cell] * steps)[-1] for low, steps in zip(self.low, (column, row), strict=True)
            )
            point, start, end = np.array([[x], [y]]), self.outline, np.roll(self.outline, -1, axis=1)
            edge = end - start
            along, length = ((point - start) * edge).sum(axis=0), (edge * edge).sum(axis=0)
            dx, dy = point - np.where(along < 0, start, np.where(length <= along, end, start + edge * (along / length)))
            distances = np.sqrt(dx * dx + dy * dy)
            k = distances.argmin()
            in_circle = dx[k] * -edge[1, k] + dy[k] * edge[0, k] < 0
            inside = in_circle if self.is_round else abs(x) < self.width / 2 and abs(y) < self.height / 2
            self.nodes[column, row] = -distances[k] if inside else distances[k]
        return self.nodes[column, row]

    def touches(self, other):
        """Yield the index, place, normal and depth of each vertex of `other` that touches this shape."""
        c, s, inverse = self.cos, self.sin, 1 / self.cell
        d = 1 / (c * c + s * s)
        xs = (other.xs * (c * d) + other.ys * (s * d)) - (s * self.y + c * self.x) * d
        ys = (other.xs * (-s * d) + other.ys * (c * d)) + (s * self.x - c * self.y) * d
        low, high = self.low + f(0.00001), self.high - f(0.00001)
        for index in np.flatnonzero((low[0] < xs) & (xs < high[0]) & (low[1] < ys) & (ys < high[1])):
            i, j = int((xs[index] - self.low[0]) * inverse), int((ys[index] - self.low[1]) * inverse)
            u = (xs[index] - (self.cell * i + self.low[0])) * inverse
            v = (ys[index] - (self.cell * j + self.low[1])) * inverse
            n00, n10, n01, n11 = self.node(i, j), self.node(i + 1, j), self.node(i, j + 1), self.node(i + 1, j + 1)
            near, far = mix(n00, n10, u), mix(n01, n11, u)
            if (depth := mix(near, far, v)) < 0:
                x, y = mix(n10, n11, v) - mix(n00, n01, v), far - near
                scale = 1 / np.sqrt(x * x + y * y)
                x, y = x * scale, y * scale
                yield index, (other.xs[index], other.ys[index]), (x * c - y * s, x * s + y * c), depth


def sort_ends(ends, axis):
    """The introsort of .NET on (shape, is high) pairs. Its heap-sort fallback is checked by ties.npz instead."""

    def less(first, second):
        a, b = first[0].bounds[axis][first[1]], second[0].bounds[axis][second[1]]
        return first is not second and (a < b or (a == b and not first[1]))

    def swap(i, j):
        ends[i], ends[j] = ends[j], ends[i]

    def order(*places):
        for i, j in places:
            if not less(ends[i], ends[j]):
                swap(i, j)

    def sort(low, high):
        if high - low == 1:
            order((low, high))
        elif high - low == 2:
            order((low, high - 1), (low, high), (high - 1, high))
        elif high - low < 16:
            for place in range(low + 1, high + 1):
                while place > low and less(ends[place], ends[place - 1]):
                    swap(place, place - 1)
                    place -= 1
        else:
            middle, left, right = (low + high) // 2, low, high - 1
            order((low, middle), (low, high), (middle, high))
            pivot = ends[middle]
            swap(middle, high - 1)
            while left < right:
                left, right = left + 1, right - 1
                while less(ends[left], pivot):
                    left += 1
                while right > low and less(pivot, ends[right]):
                    right -= 1
                if left < right:
                    swap(left, right)
            swap(left, high - 1)
            sort(low, left - 1)
            sort(left + 1, high)

    sort(0, len(ends) - 1)
