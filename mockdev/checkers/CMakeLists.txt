# The observers of the simulator: hazards, the trace and the survey.
accord_mock_layer(accord_mock_checkers accord_mock_core ${CMAKE_DL_LIBS})
