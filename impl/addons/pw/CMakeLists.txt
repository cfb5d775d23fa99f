# libaccord_pw: CP2K's Fourier transforms.

include(../component.cmake)
accord_add_component(pw THREADED OPENCL fourier.cl SOURCES api.cpp maps.cpp transforms.cpp)
