# The observers of the simulator: hazards, the trace and the survey.
accord_mock_layer(accord_mock_checkers accord_mock_core accord_mock_exact ${CMAKE_DL_LIBS})
