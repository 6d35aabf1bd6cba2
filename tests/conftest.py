import signal

# A shell that runs the tests in the background has them ignore Ctrl-C, and the programs that they start would too.
signal.signal(signal.SIGINT, signal.default_int_handler)
