"""TSPLIB's tours, plain and clustered, from the shared material."""

import csv
import json
from typing import NamedTuple

import numpy as np

from gfcore.graphs import Graph
from tests.shared import SHARED

FOLDER = SHARED / "benchmarks/tsplib"


class Instance(NamedTuple):
    file: str
    n_clusters: int  # 0 if every city must be visited
    best: int

    @property
    def name(self):
        return f"{self.n_clusters or ''}{self.file.split('.')[0]}"

    def costs(self):
        header, _, body = (FOLDER / self.file).read_text().replace("EOF", "").partition("_SECTION")
        numbers = np.array(body.split("DISPLAY")[0].split(), float)
        if header.endswith("NODE_COORD"):
            points = numbers.reshape(-1, 3)[:, 1:]
            lengths = np.linalg.norm(points[:, None] - points, axis=2)
            return np.ceil(lengths / 10**0.5) if "ATT" in header else np.floor(lengths + 0.5)
        size = int(header.split("DIMENSION")[1].replace(":", "").split()[0])
        if "FULL_MATRIX" in header:
            return numbers.reshape(size, size) * (1 - np.eye(size))
        costs = np.zeros((size, size))
        costs[np.tril_indices(size) if "LOWER_DIAG_ROW" in header else np.triu_indices(size, 1)] = numbers
        return costs + costs.T

    def clusters(self):
        if self.n_clusters:
            return json.loads((FOLDER / "clusters.json").read_text())[self.file]
        return [[city] for city in range(len(self.costs()))]

    def graphs(self):
        """A graph for each start in the smallest cluster, and what to take off the cost of a closed route through one.

        A constant is added to every edge, so that no walk gains by passing a city twice.
        """
        costs, clusters = self.costs(), self.clusters()
        constant = max((costs - costs[:, [via]] - costs[via]).max() for via in range(len(costs)))
        masks = np.zeros(len(costs), np.uint64)
        for diamond, cities in enumerate(clusters):
            masks[cities] = 1 << diamond
        graphs = [
            Graph.from_matrix(costs + constant, node_diamonds=masks, start=city) for city in min(clusters, key=len)
        ]
        return graphs, constant * len(clusters)


def instances():
    if not FOLDER.is_dir():
        return []
    rows = csv.DictReader((FOLDER / "best-known.csv").read_text().splitlines())
    return [Instance(row["file"], int(row["clusters"] or 0), int(row["best_tour"])) for row in rows]
