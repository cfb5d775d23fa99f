# Lays out the stand-in toolkit as a vendor's is, in the build tree, from where it is installed. Nothing is
# compiled: each library is a link to the mock's driver.
set(place ${CMAKE_INSTALL_LIBDIR}/accord/toolkit)
set(toolkit ${PROJECT_BINARY_DIR}/${place})

function(accord_toolkit_file path text)
  file(GENERATE OUTPUT ${toolkit}/${path} CONTENT "${text}")
endfunction()

# accord_toolkit_links(FOLDER TARGET NAME...)
function(accord_toolkit_links folder target)
  file(MAKE_DIRECTORY ${folder})
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ${target} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} ${toolkit}/${header} COPYONLY)
endforeach()
include(hip_headers.cmake)

# Other names of headers, each as NAME=HEADER.
foreach(pair IN ITEMS
        cuda_runtime_api.h=cuda_runtime.h cuda_profiler_api.h=cuda_runtime.h device_launch_parameters.h=cuda_runtime.h
        driver_types.h=cuda_runtime.h builtin_types.h=cuda_runtime.h vector_types.h=accord/vectors.h
        vector_functions.h=accord/vectors.h nvToolsExtCudaRt.h=nvToolsExt.h nvtx3/nvToolsExt.h=nvToolsExt.h
        nvtx3/nvToolsExtCudaRt.h=nvToolsExt.h roctx.h=nvToolsExt.h roctracer/roctx.h=nvToolsExt.h
        hip/hip_runtime_api.h=hip/hip_runtime.h hip/hip_version.h=hip/hip_runtime.h
        hip/hip_cooperative_groups.h=cooperative_groups.h hipblas.h=hipblas/hipblas.h hipfft.h=hipfft/hipfft.h)
  string(REPLACE "=" ";" pair ${pair})
  list(POP_FRONT pair name header)
  accord_toolkit_file(include/${name} "#include <${header}>\n")
endforeach()

configure_file(compiler.py ${toolkit}/bin/compiler.py COPYONLY)
accord_toolkit_file(clang.txt "${ACCORD_CLANG}\n")
# CMake refuses a HIP compiler that has hipcc in its name, and a CUDA toolkit without this folder.
accord_toolkit_links(${toolkit}/bin compiler.py nvcc hipcc hip-clang)
accord_toolkit_file(nvvm/libdevice/README "Kernels get their mathematics from the host's C library.\n")
accord_toolkit_links(${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${ACCORD_BIN_TO_LIB}/accord/toolkit/bin/compiler.py
                     accord-cudacc accord-hipcc)

set(driver libaccord_mock_driver.so)
set(libraries cudart cuda nvrtc cublas cublasLt cufft cufftw nvToolsExt amdhip64 hiprtc hipblas hipfft roctx64 roctracer64)
list(TRANSFORM libraries REPLACE ".+" "lib\\0.so")
accord_toolkit_links(${toolkit}/lib ../../../${driver} ${driver} ${libraries})
accord_toolkit_links(${toolkit} lib lib64)
foreach(name IN ITEMS cudart_static cudadevrt culibos)
  accord_toolkit_file(lib/lib${name}.a "INPUT(libcudart.so)\n")
endforeach()
foreach(package IN ITEMS hip hip-lang hipblas hipfft hiprtc)
  configure_file(cmake/hip-config.cmake ${toolkit}/lib/cmake/${package}/${package}-config.cmake COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${toolkit}/lib/cmake/hip/hip-config-version.cmake VERSION 6.3.0
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

set(share ${CMAKE_INSTALL_DATADIR}/accord)
file(RELATIVE_PATH share_to_toolkit ${CMAKE_INSTALL_FULL_DATADIR}/accord ${CMAKE_INSTALL_FULL_LIBDIR}/accord/toolkit)
foreach(language IN ITEMS cuda hip)
  configure_file(cmake/${language}.cmake.in ${PROJECT_BINARY_DIR}/${share}/${language}.cmake @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${share}/${language}.cmake DESTINATION ${share})
endforeach()
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/accord-cudacc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/accord-hipcc TYPE BIN)
install(DIRECTORY ${toolkit}/ DESTINATION ${place} USE_SOURCE_PERMISSIONS)
