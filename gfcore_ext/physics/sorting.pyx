"""The introsort of .NET, with the game's comparison, which shuffles equal ends in a way that must be reproduced."""

cdef enum:
    SHORT = 16


cdef inline bint less(End first, End second) noexcept nogil:
    """Of two different ends. A tie goes by the first alone, so two equal ends may each be less than the other."""
    return first < (second | HIGH_END) & -HIGH_END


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


cdef void sort_range(End* ends, int low, int high) noexcept nogil:
    cdef int split
    while high - low >= SHORT:
        split = partition(ends, low, high)
        sort_range(ends, split + 1, high)
        high = split - 1
    sort_short(ends, low, high)


cdef void sort_ends(End* ends, int count) noexcept nogil:
    sort_range(ends, 0, count - 1)
