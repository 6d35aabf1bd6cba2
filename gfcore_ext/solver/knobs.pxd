cdef extern from *:
    """
    #include <stdlib.h>
    static float gf_knobs[64]; static int gf_knobs_set[64];
    static inline float K(int i, float d) { if (!gf_knobs_set[i]) { char n[8]; sprintf(n, "K%d", i); char* v = getenv(n); if (v) gf_knobs[i] = atof(v); gf_knobs_set[i] = v ? 2 : 1; } return gf_knobs_set[i] == 2 ? gf_knobs[i] : d; }
    """
    float K(int, float) nogil
