# The simulator: clock, queues, memory and faults. It knows nothing of threads.
find_package(Boost CONFIG REQUIRED)
accord_mock_layer(accord_mock_core accord_mock_config Boost::headers)
