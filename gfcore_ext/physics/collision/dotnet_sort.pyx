"""The introsort of .NET, with the game's comparison, which shuffles equal ends in a way that must be reproduced."""

cdef enum:
    SHORT = 16


cdef inline bint less(End first, End second) noexcept nogil:
    """Of two different ends. A tie goes by the first alone, so two equal ends may each be less than the other."""
    return first < (second | HIGH_END) - tag_of(second)


cdef inline void swap(End* ends, int first, int second) noexcept nogil:
    ends[first], ends[second] = ends[second], ends[first]


cdef inline void order(End* ends, int first, int second) noexcept nogil:
    if not less(ends[first], ends[second]):
        swap(ends, first, second)


cdef inline void sort_short(End* ends, int low, int high) noexcept nogil:
    cdef int index, place
    cdef End end
    if high - low == 1:
        order(ends, low, high)
    elif high - low == 2:
        order(ends, low, high - 1)
        order(ends, low, high)
        order(ends, high - 1, high)
    else:
        for index in range(low + 1, high + 1):
            end, place = ends[index], index
            if not less(end, ends[place - 1]):
                continue
            while place > low and less(end, ends[place - 1]):
                ends[place] = ends[place - 1]
                place -= 1
            ends[place] = end


cdef inline int partition(End* ends, int low, int high) noexcept nogil:
    cdef int middle = low + (high - low) // 2, left = low, right = high - 1
    cdef End pivot
    order(ends, low, middle)
    order(ends, low, high)
    order(ends, middle, high)
    pivot = ends[middle]
    swap(ends, middle, high - 1)
    while left < right:
        left += 1
        while left < high - 1 and less(ends[left], pivot):
            left += 1
        right -= 1
        while right > low and less(pivot, ends[right]):
            right -= 1
        if left < right:
            swap(ends, left, right)
    swap(ends, left, high - 1)
    return left


cdef inline void sift_down(End* heap, int parent, int count) noexcept nogil:
    cdef End end = heap[parent]
    cdef int child = 2 * parent + 1
    while child < count:
        child += child + 1 < count and less(heap[child], heap[child + 1])
        if not less(end, heap[child]):
            break
        heap[parent], parent, child = heap[child], child, 2 * child + 1
    heap[parent] = end


cdef void heap_sort(End* heap, int count) noexcept nogil:
    cdef int index
    for index in range(count // 2 - 1, -1, -1):
        sift_down(heap, index, count)
    for index in range(count - 1, 0, -1):
        swap(heap, 0, index)
        sift_down(heap, 0, index)


cdef void sort_range(End* ends, int low, int high, int depth) noexcept nogil:
    """Ties split badly, so a few dozen ends at one value use up the `depth` allowed."""
    cdef int split
    while high - low >= SHORT:
        if depth == 0:
            heap_sort(ends + low, high - low + 1)
            return
        depth -= 1
        split = partition(ends, low, high)
        sort_range(ends, split + 1, high, depth)
        high = split - 1
    sort_short(ends, low, high)


cdef void sort_ends(End* ends, int count) noexcept nogil:
    cdef int digits = 0
    while count >> digits:
        digits += 1
    sort_range(ends, 0, count - 1, 2 * digits)
