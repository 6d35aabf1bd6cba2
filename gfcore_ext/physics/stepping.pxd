# The guarded entry points for Python. Other kernels call frame.advance, frame.play and batch.run_jobs instead.
