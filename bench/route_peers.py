"""The optimal route by other libraries: a shortest-path search over (node, diamonds taken), states built on the clock.

Each takes plain arrays that are prepared beforehand, and returns the most diamonds and their least cost. The
last two find closed tours, with libraries that may be absent.
"""

import heapq
from typing import NamedTuple

import networkx as nx
import numpy as np
import rustworkx as rx
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra


class Problem(NamedTuple):
    n_nodes: int
    n_diamonds: int
    sources: np.ndarray  # sorted
    targets: np.ndarray
    costs: np.ndarray
    gains: np.ndarray
    leaving: list

    @classmethod
    def of(cls, graph):
        edges = np.sort(graph.edges, order="source")
        gains = (edges["diamonds"] | graph.nodes["diamonds"][edges["target"]]).astype(np.int32)
        columns = edges["source"].copy(), edges["target"].copy(), edges["cost"].copy(), gains
        leaving = [[] for _ in graph.nodes]
        for source, *arc in zip(*(column.tolist() for column in columns), strict=True):
            leaving[source].append(tuple(arc))
        return cls(len(graph.nodes), graph.diamond_count, *columns, leaving)


def best_of(masks_and_costs):
    count, cost = max((mask.bit_count(), -cost) for mask, cost in masks_and_costs)
    return count, -cost


def by_scipy(problem):
    n_nodes, n_masks, n_edges = problem.n_nodes, 1 << problem.n_diamonds, len(problem.sources)
    masks = np.arange(n_masks, dtype=np.int32)[:, None]
    columns = ((masks | problem.gains) * n_nodes + problem.targets).ravel()
    first = np.searchsorted(problem.sources, np.arange(n_nodes)).astype(np.int32)
    rows = np.append(masks * n_edges + first, np.int32(n_masks * n_edges))
    states = csr_array((np.tile(problem.costs, n_masks), columns, rows), shape=(n_masks * n_nodes,) * 2)
    least = dijkstra(states, indices=0).reshape(n_masks, n_nodes).min(axis=1)
    reached = np.flatnonzero(least < np.inf)
    return best_of(zip(reached.tolist(), least[reached].tolist(), strict=True))


def reachable_states(problem):
    states, index, edges = [(0, 0)], {(0, 0): 0}, []
    for source, (node, mask) in enumerate(states):
        for target, cost, gain in problem.leaving[node]:
            state = (target, mask | gain)
            if state not in index:
                index[state] = len(states)
                states.append(state)
            edges.append((source, index[state], cost))
    return states, edges


def by_rustworkx(problem):
    states, edges = reachable_states(problem)
    graph = rx.PyDiGraph()
    graph.extend_from_weighted_edge_list(edges)
    return best_of((states[i][1], cost) for i, cost in rx.dijkstra_shortest_path_lengths(graph, 0, float).items())


def by_networkx(problem):
    states, edges = reachable_states(problem)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(edges)
    return best_of((states[i][1], cost) for i, cost in nx.single_source_dijkstra_path_length(graph, 0).items())


def by_heapq(problem):
    everything, costs, queue = (1 << problem.n_diamonds) - 1, {(0, 0): 0.0}, [(0.0, 0, 0)]
    while queue:
        cost, node, mask = heapq.heappop(queue)
        if mask == everything:
            return problem.n_diamonds, cost
        if cost == costs[node, mask]:
            for target, step, gain in problem.leaving[node]:
                state = (target, mask | gain)
                if cost + step < costs.get(state, 1e300):
                    costs[state] = cost + step
                    heapq.heappush(queue, (cost + step, *state))
    return best_of((mask, cost) for (_, mask), cost in costs.items())


PEERS = {"SciPy": by_scipy, "rustworkx": by_rustworkx, "NetworkX": by_networkx, "heapq": by_heapq}


def tour_by_lkh(costs, clusters):
    """The cost of a closed tour through one city of each cluster: one run of LKH, on Noon and Bean's reduction."""
    import elkai

    penalty = int(costs.max()) * 4  # for leaving a cluster, so that a tour takes all of one at a time
    cluster_of, reduced = np.empty(len(costs), int), np.empty(costs.shape, int)
    for index, cities in enumerate(clusters):
        cluster_of[cities] = index
        reduced[cities] = costs[np.roll(cities, -1)] + penalty
        reduced[np.ix_(cities, cities)] = 4 * penalty
        reduced[cities, np.roll(cities, -1)] = 0
    np.fill_diagonal(reduced, 0)
    cycle = np.array(elkai.DistanceMatrix(reduced.tolist()).solve_tsp(runs=1)[:-1])
    tour = cycle[cluster_of[cycle] != cluster_of[np.roll(cycle, 1)]]
    return costs[tour, np.roll(tour, -1)].sum()


def tour_by_cp_sat(costs, clusters, seconds):
    """The same by CP-SAT's circuit constraint, on one thread, and whether it was proved."""
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    cluster_of = {city: index for index, cities in enumerate(clusters) for city in cities}
    pairs = [(a, b) for a in cluster_of for b in cluster_of if a == b or cluster_of[a] != cluster_of[b]]
    used = {pair: model.new_bool_var("") for pair in pairs}  # a city's loop to itself leaves it out
    model.add_circuit([(*pair, flag) for pair, flag in used.items()])
    for cities in clusters:
        model.add_exactly_one(~used[city, city] for city in cities)
    model.minimize(sum(int(costs[pair]) * flag for pair, flag in used.items()))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    solver.parameters.linearization_level = 2  # without its cuts, one thread proves almost nothing
    status = solver.solve(model)
    return solver.objective_value, status == cp_model.OPTIMAL
