# libaccord_paged: vectors that are larger than the device's memory.

include(../component.cmake)
accord_add_component(paged OPENCL paged.cl SOURCES pager.cpp pages.cpp pool.cpp runtime.cpp tiers.cpp views.cpp)
target_compile_features(accord_paged PUBLIC cxx_std_20)
