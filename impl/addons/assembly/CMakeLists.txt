# libaccord_assembly: sparse matrices that kernels fill in place.

include(../component.cmake)
accord_add_component(assembly OPENCL matrix.cl SOURCES api.cpp matrix.cpp pattern.cpp queue.cpp)
