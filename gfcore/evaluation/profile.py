"""The first name of `gfcore.profiling`."""

from gfcore.profiling import (
    Change,
    Measurement,
    Profile,
    Timing,
    compare_profiles,
    effort_points,
    profile_level,
    quality_charts,
    scaling_chart,
)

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
