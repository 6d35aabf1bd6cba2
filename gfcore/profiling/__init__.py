"""Where a level's planning time goes."""

from gfcore.profiling.curves import quality_charts, scaling_chart
from gfcore.profiling.meters import Timing
from gfcore.profiling.records import Change, Measurement, Profile, compare_profiles
from gfcore.profiling.stages import effort_points, profile_level

__all__ = [
    "Change",
    "Measurement",
    "Profile",
    "Timing",
    "compare_profiles",
    "effort_points",
    "profile_level",
    "quality_charts",
    "scaling_chart",
]
