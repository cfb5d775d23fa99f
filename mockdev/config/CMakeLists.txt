# What the driver and accord-mock share: settings, faults as text, and the record of a run.
find_package(nlohmann_json CONFIG REQUIRED)
accord_mock_layer(accord_mock_config accord_spec accord_support)
target_link_libraries(accord_mock_config PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(accord_mock_config PUBLIC ..)
target_compile_definitions(accord_mock_config PUBLIC ACCORD_VERSION="${PROJECT_VERSION}")
