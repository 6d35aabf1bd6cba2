"""Monte Carlo tree search with UCT, and the value function of Kim et al. (2014) and Fischer (2015)."""

from libc.math cimport logf, sqrtf
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.random cimport Random, random_below, random_unit
from gfcore_ext.graphs.adjacency cimport Arc, Digraph
from gfcore_ext.search.context cimport (
    add_stacked, beats, cost_to_end, count_expansion, demand, fits, halt, offer_draft, spend, stack_edge,
    taken_at_start,
)
from gfcore_ext.search.trace cimport record_expansion
from gfcore_ext.search.types cimport (
    BAD_POLICY, DISTANCES, FINISHED, INDEX, MATRICES, NODE_LIST, NODE_MARKS, OUT_OF_ITERATIONS, STATES, Expansion,
)

cdef enum:
    STEPS_PER_NODE = 10  # a play-out is shorter than this many times the graph's size
    MAX_BRANCHES = 1 << 30

cdef double DIAMOND_BONUS = 100, COMPLETION_BONUS = 1000
cdef float EXHAUSTED = -1


cdef struct Branch:  # a node of the tree; its children stand for the graph node's arcs, in order
    int32_t first_child  # 0 until it is expanded
    uint32_t visits
    float mean   # EXHAUSTED if every walk through it has been seen
    float uncertainty  # 1 / sqrt(visits)


cdef struct Step:  # an arc with all that a play-out needs of its target, so that a step waits for one load and not two
    uint64_t gain
    uint64_t onward
    uint32_t first_arc
    uint32_t degree
    int64_t node


cdef struct Choices:  # the arcs again, as the plain arrays that a policy is shown
    double* costs
    uint64_t* gains
    int32_t* targets


cdef struct Tree:
    Search* search
    Random random
    uint64_t* onward  # for each node, the diamonds that can be reached from it
    Branch* branches
    int32_t n_branches
    int32_t capacity
    float best_value
    float exploration
    Step* steps
    Choices choices
    # The present iteration
    int64_t max_steps
    int32_t* arcs      # those taken
    int64_t n_steps
    int32_t* descent   # the branches passed
    int64_t depth
    int32_t* places    # for trimming: how many steps into the trimmed walk each node was last met
    int32_t node
    uint64_t taken


cdef void mcts(Search* search) noexcept nogil:
    cdef Tree tree
    if not start_tree(&tree, search):
        return
    while search.stop == FINISHED:
        if search.counters.iterations >= search.query.iterations:
            halt(search, OUT_OF_ITERATIONS)
            return
        tree.node, tree.taken, tree.n_steps = search.query.start, taken_at_start(search), 0
        if is_over(&tree):
            search.optimal = True
            return
        select(&tree)
        if search.query.policy == NULL:
            play_at_random(&tree)
        else:
            play_by_policy(&tree)
        back_up(&tree, value_of(&tree))
        search.counters.iterations += 1
        spend(search, tree.n_steps + 16 * tree.depth)
        if popcount(tree.taken) >= popcount(search.best.taken):
            offer_trimmed(&tree)


cdef bint start_tree(Tree* tree, Search* search) noexcept nogil:
    cdef size_t n_nodes = search.graph.n_nodes
    memset(tree, 0, sizeof(Tree))
    tree.search, tree.random, tree.exploration = search, Random(search.query.seed), search.options.exploration
    tree.max_steps = min(STEPS_PER_NODE * n_nodes - 1, <size_t>1 << 29)
    tree.onward = <uint64_t*>demand(search, DISTANCES, n_nodes * sizeof(uint64_t))
    tree.places = <int32_t*>demand(search, NODE_MARKS, n_nodes * sizeof(int32_t))
    tree.arcs = <int32_t*>demand(search, NODE_LIST, (2 * tree.max_steps + n_nodes) * sizeof(int32_t))
    tree.descent = <int32_t*>demand(search, INDEX, (tree.max_steps + 1) * sizeof(int32_t))
    tree.branches = <Branch*>demand(search, STATES, sizeof(Branch))
    if search.stop != FINISHED or not find_onward(tree):
        return False
    tree.branches[0] = Branch(first_child=0, visits=0, mean=0, uncertainty=0)
    tree.n_branches = tree.capacity = 1
    return list_steps(tree) if search.query.policy == NULL else list_choices(tree)


cdef bint find_onward(Tree* tree) noexcept nogil:
    """Pass diamonds back along the arcs until no node learns of more. Borrows `arcs`, and zeroes `places`."""
    cdef const Digraph* graph = tree.search.graph
    cdef int32_t* stack = tree.arcs
    cdef int32_t* is_stacked = tree.places
    cdef int32_t node, size = graph.n_nodes
    cdef const Arc* arc
    for node in range(graph.n_nodes):
        stack[node], is_stacked[node], tree.onward[node] = node, True, 0
    while size:
        size -= 1
        node = stack[size]
        is_stacked[node] = False
        for arc in graph.into[graph.first_in[node]:graph.first_in[node + 1]]:
            if (arc.gain | tree.onward[node]) & ~tree.onward[arc.node]:
                tree.onward[arc.node] |= arc.gain | tree.onward[node]
                if not is_stacked[arc.node]:
                    stack[size], is_stacked[arc.node] = arc.node, True
                    size += 1
        if spend(tree.search, 1 + graph.first_in[node + 1] - graph.first_in[node]):
            return False
    return True


cdef inline Step step_to(const Tree* tree, int32_t node, uint64_t gain) noexcept nogil:
    cdef const int32_t* first_out = tree.search.graph.first_out
    return Step(gain, tree.onward[node], first_out[node], first_out[node + 1] - first_out[node], node)


cdef bint list_steps(Tree* tree) noexcept nogil:
    cdef const Digraph* graph = tree.search.graph
    cdef int32_t i
    tree.steps = <Step*>demand(tree.search, MATRICES, graph.n_edges * sizeof(Step))
    if tree.steps == NULL:
        return False
    for i in range(graph.first_out[graph.n_nodes]):
        tree.steps[i] = step_to(tree, graph.out[i].node, graph.out[i].gain)
    return True


cdef bint list_choices(Tree* tree) noexcept nogil:
    cdef const Digraph* graph = tree.search.graph
    cdef size_t i, n_arcs = graph.first_out[graph.n_nodes]
    tree.choices.costs = <double*>demand(tree.search, MATRICES, n_arcs * (2 * sizeof(double) + sizeof(int32_t)))
    if tree.choices.costs == NULL:
        return False
    tree.choices.gains = <uint64_t*>(tree.choices.costs + n_arcs)
    tree.choices.targets = <int32_t*>(tree.choices.gains + n_arcs)
    for i in range(n_arcs):
        tree.choices.costs[i], tree.choices.targets[i] = graph.out[i].cost, graph.out[i].node
    return True


cdef inline bint is_over(const Tree* tree) noexcept nogil:
    """Whether no diamond is left within bonus. If one is, the node has an arc."""
    return not tree.onward[tree.node] & ~tree.taken


cdef inline void take_arc(Tree* tree, int32_t arc) noexcept nogil:
    tree.arcs[tree.n_steps] = arc
    tree.n_steps += 1
    tree.node = tree.search.graph.out[arc].node
    tree.taken |= tree.search.graph.out[arc].gain


cdef void select(Tree* tree) noexcept nogil:
    """Go down the tree to a branch that has never been tried, expanding the last one that has."""
    cdef const int32_t* first_out = tree.search.graph.first_out
    cdef int32_t branch = 0, degree, choice
    tree.descent[0], tree.depth = 0, 0
    while not is_over(tree) and tree.depth < tree.max_steps and (tree.branches[branch].visits or branch == 0):
        degree = first_out[tree.node + 1] - first_out[tree.node]
        if not tree.branches[branch].first_child and not expand(tree, branch, degree):
            return
        choice = choose(tree, tree.branches + branch, degree)
        branch = tree.branches[branch].first_child + choice
        take_arc(tree, first_out[tree.node] + choice)
        tree.depth += 1
        tree.descent[tree.depth] = branch
    if is_over(tree):
        retire(tree.branches + branch)


cdef inline void retire(Branch* branch) noexcept nogil:
    """Keep selection away from a branch that has nothing new to show, where it would waste its iterations."""
    branch.visits, branch.mean, branch.uncertainty = 1, EXHAUSTED, 0


cdef bint expand(Tree* tree, int32_t branch, int32_t degree) noexcept nogil:
    """False if the tree has filled its memory. The search then goes on with the tree as it is."""
    cdef size_t capacity = 2 * <size_t>tree.capacity + degree + 1024
    cdef void* memory
    if degree > tree.capacity - tree.n_branches:
        if capacity > MAX_BRANCHES or not fits(tree.search, STATES, capacity * sizeof(Branch)):
            return False
        memory = demand(tree.search, STATES, capacity * sizeof(Branch))
        if memory == NULL:
            return False
        tree.branches, tree.capacity = <Branch*>memory, capacity
    memset(tree.branches + tree.n_branches, 0, degree * sizeof(Branch))
    tree.branches[branch].first_child = tree.n_branches
    tree.n_branches += degree
    count_expansion(tree.search, tree.node, degree)
    if tree.search.options.traced:
        trace_branch(tree, branch)
    return True


cdef void trace_branch(Tree* tree, int32_t branch) noexcept nogil:
    cdef Expansion row = Expansion(node=tree.node, parent=-1, diamonds=tree.taken, g=0, h=0)
    cdef int32_t arc
    for arc in tree.arcs[:tree.n_steps]:
        row.g += tree.search.graph.out[arc].cost
    record_expansion(tree.search, row, branch, tree.descent[tree.depth - 1] if tree.depth else -1)


cdef inline int32_t choose(Tree* tree, Branch* parent, int32_t degree) noexcept nogil:
    """Every child once, in a random order; then the one with the highest upper confidence bound."""
    cdef const Branch* children = tree.branches + parent.first_child
    cdef float bonus = tree.exploration * tree.best_value * sqrtf(logf(parent.visits + 1.0)), score, top = EXHAUSTED
    cdef int32_t i, best = 0, untried = 0
    for i in range(degree):
        untried += children[i].visits == 0
        score = children[i].mean + bonus * children[i].uncertainty
        best = i if score > top else best
        top = max(top, score)
    if top == EXHAUSTED:
        retire(parent)
        return random_below(&tree.random, degree)
    if not untried:
        return best
    untried = random_below(&tree.random, untried)
    for i in range(degree):
        untried -= children[i].visits == 0
        if untried < 0:
            return i
    return best


cdef void play_at_random(Tree* tree) noexcept nogil:
    cdef Random random = tree.random  # local copies stay in registers
    cdef const Step* steps = tree.steps
    cdef Step step = step_to(tree, tree.node, 0)
    cdef uint64_t taken = tree.taken
    cdef int32_t* arcs = tree.arcs + tree.n_steps
    cdef int32_t* end = arcs + tree.max_steps
    cdef uint32_t arc
    while arcs < end and step.onward & ~taken:
        arc = step.first_arc + random_below(&random, step.degree)
        step = steps[arc]
        taken |= step.gain
        arcs[0] = arc
        arcs += 1
    tree.node, tree.taken, tree.n_steps, tree.random = step.node, taken, arcs - tree.arcs, random


cdef void play_by_policy(Tree* tree) noexcept nogil:
    cdef const Digraph* graph = tree.search.graph
    cdef Choices choices = tree.choices
    cdef int64_t last_step = tree.n_steps + tree.max_steps, choice
    cdef int32_t i, first, degree
    while tree.n_steps < last_step and not is_over(tree) and not spend(tree.search, 16):
        first = graph.first_out[tree.node]
        degree = graph.first_out[tree.node + 1] - first
        for i in range(degree):
            choices.gains[i] = graph.out[first + i].gain & ~tree.taken
        choice = tree.search.query.policy(
            tree.node, tree.taken, degree, choices.targets + first, choices.costs + first, choices.gains,
            random_unit(&tree.random),
        )
        if 0 <= choice < degree:
            take_arc(tree, first + choice)
        else:
            halt(tree.search, BAD_POLICY)


cdef double value_of(const Tree* tree) noexcept nogil:
    """The papers' value. A walk that leaves a diamond behind is charged in full, so a quick dead end earns nothing."""
    cdef bint complete = not tree.onward[tree.search.query.start] & ~tree.taken
    cdef int count = popcount(tree.taken & ~tree.search.query.taken)
    return (count + 0.01) * DIAMOND_BONUS * COMPLETION_BONUS / (tree.n_steps if complete else 2 * tree.max_steps)


cdef void back_up(Tree* tree, float value) noexcept nogil:
    cdef Branch* branch
    cdef int64_t i
    tree.best_value = max(tree.best_value, value)
    for i in range(tree.depth + 1):
        branch = tree.branches + tree.descent[i]
        if branch.mean == EXHAUSTED:
            continue
        branch.visits += branch.visits < 0xFFFFFFFFU
        branch.uncertainty = 1 / sqrtf(branch.visits)
        branch.mean += (value - branch.mean) * branch.uncertainty * branch.uncertainty


cdef void offer_trimmed(Tree* tree) noexcept nogil:
    """Cut out the loops that take nothing, and the steps after the last diamond. Keep the rest if it is the best."""
    cdef Search* search = tree.search
    cdef const Arc* out = search.graph.out
    cdef int32_t* arcs = tree.arcs
    cdef uint64_t taken = taken_at_start(search)
    cdef int32_t i, place, length = 0, fixed = 0, fixed_node = search.query.start
    cdef const Arc* arc
    cdef double cost = 0
    for i in range(tree.n_steps):
        if taken == tree.taken:
            break
        arc = out + arcs[i]
        place = tree.places[arc.node]
        arcs[length] = arcs[i]
        if arc.gain & ~taken:
            length += 1
            taken, fixed, fixed_node = taken | arc.gain, length, arc.node
        elif arc.node == fixed_node:
            length = fixed
        elif fixed < place <= length and out[arcs[place - 1]].node == arc.node:
            length = place
        else:
            length += 1
            tree.places[arc.node] = length
    for i in range(fixed):
        cost += out[arcs[i]].cost
    if not beats(&search.best, popcount(taken), cost + cost_to_end(search, fixed_node)):
        return
    for i in reversed(range(fixed)):
        if not stack_edge(search, out[arcs[i]].edge):
            return
    add_stacked(search, 0)
    offer_draft(search)
