from gfcore_ext.graphs.grid cimport Band
from gfcore_ext.graphs.rectangle.flight cimport Flight, FlightSearch
from gfcore_ext.graphs.rectangle.footing cimport Footing

# Show the search's visitor a flight that has come down on top of `band`, if that is a landing that it wants.
cdef void land(Footing footing, FlightSearch* search, Flight* flight, const Band* band) noexcept nogil
