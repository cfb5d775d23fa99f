# libaccord_paged: vectors that are larger than the device's memory.

include(../component.cmake)
accord_add_component(paged OPENCL paged.cl SOURCES handles.cpp pager.cpp pages.cpp pool.cpp tiers.cpp views.cpp)
target_compile_features(accord_paged PUBLIC cxx_std_20)
