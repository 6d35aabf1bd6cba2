"""Where a level's planning time goes, and how searches compare over many levels."""

from gfcore.profiling.benchmarks import Benchmark, Case, Totals, compare_benchmarks
from gfcore.profiling.comparison import Change, Comparison, compare_profiles
from gfcore.profiling.curves import benchmark_charts, quality_charts, scaling_chart
from gfcore.profiling.meters import Timing
from gfcore.profiling.records import Answer, Measurement, Profile
from gfcore.profiling.searches import SearchError
from gfcore.profiling.stages import effort_points, profile_level
from gfcore.profiling.suite import benchmark

__all__ = [
    "Answer",
    "Benchmark",
    "Case",
    "Change",
    "Comparison",
    "Measurement",
    "Profile",
    "SearchError",
    "Timing",
    "Totals",
    "benchmark",
    "benchmark_charts",
    "compare_benchmarks",
    "compare_profiles",
    "effort_points",
    "profile_level",
    "quality_charts",
    "scaling_chart",
]
