"""Plan, simulate and play Geometry Friends."""
