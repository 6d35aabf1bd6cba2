# Only for other kernels: see mcts.pxd.
