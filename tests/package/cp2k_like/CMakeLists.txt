# Asks of the package libxstream what CP2K's build asks of it.
cmake_minimum_required(VERSION 3.24)
project(cp2k_like LANGUAGES C)

set(CP2K_USE_FFTW3 ON)
find_package(libxstream REQUIRED)
add_subdirectory(src)
