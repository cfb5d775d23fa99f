# Holds an installed prefix of this build to each release, of which a folder here has the public surface.
add_test(NAME release COMMAND /usr/bin/python3 -m pytest -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_release.py)
set_tests_properties(
  release PROPERTIES COST 500 ENVIRONMENT
                     "BUILD_FOLDER=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};PYTHONDONTWRITEBYTECODE=1")
