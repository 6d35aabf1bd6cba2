# Only for other kernels: see subgoal.pxd.
