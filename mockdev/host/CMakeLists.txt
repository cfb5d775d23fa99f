# Where the program's threads meet the simulator: the entry lock, waiting, callbacks and fault points.
accord_mock_layer(accord_mock_host accord_mock_checkers Threads::Threads)
