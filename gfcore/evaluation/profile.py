"""Where a level's planning time goes."""

from gfcore.evaluation.profile_curves import quality_charts, scaling_chart
from gfcore.evaluation.profile_meters import Timing
from gfcore.evaluation.profile_records import Change, Measurement, Profile, compare_profiles
from gfcore.evaluation.profile_stages import effort_points, profile_level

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
