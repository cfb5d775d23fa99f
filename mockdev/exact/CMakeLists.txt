# The exact engine. Without its packages the mock still builds, and says what to install when it is wanted.
option(ACCORD_EXACT "Build the mock device's exact engine, if its packages are installed" ON)
set(packages "clang-15, llvm-15-dev, libclc-15 and libboost-context-dev")
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED OPTIONAL_COMPONENTS context)
# Not LLVM's CMake package, which is slow to load and wants development files of several other libraries.
find_program(ACCORD_LLVM_CONFIG llvm-config-15)
if(ACCORD_LLVM_CONFIG)
  execute_process(COMMAND ${ACCORD_LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_program(ACCORD_CLANG clang PATHS ${llvm}/bin NO_DEFAULT_PATH)
  find_library(ACCORD_LLVM_LIBRARY LLVM-15 PATHS ${llvm}/lib NO_DEFAULT_PATH)
  find_path(ACCORD_LLVM_HEADERS llvm-c/Core.h PATHS ${llvm}/include NO_DEFAULT_PATH)
  find_file(ACCORD_LIBCLC nvptx64--nvidiacl.bc PATHS ${llvm} /usr PATH_SUFFIXES lib/clc share/clc lib64/clc)
endif()
set(engine 0)
if(ACCORD_EXACT AND TARGET Boost::context AND ACCORD_CLANG AND ACCORD_LLVM_LIBRARY AND ACCORD_LLVM_HEADERS
   AND ACCORD_LIBCLC)
  set(engine 1)
elseif(ACCORD_EXACT)
  message(STATUS "The mock device will lack its exact engine. For that, install ${packages}.")
endif()

# Cached kernels are valid for as long as the compiler's sources stay the same.
file(GLOB compiler_sources CONFIGURE_DEPENDS compiler/*.[ch]pp)
set(versioned ${compiler_sources} abi.hpp description.hpp description.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${versioned})
set(version ${CMAKE_SYSTEM_PROCESSOR})
foreach(source IN LISTS versioned)
  cmake_path(ABSOLUTE_PATH source)
  file(SHA1 ${source} digest)
  string(SHA1 version "${version}${digest}")
endforeach()

add_library(accord_mock_exact_description STATIC description.cpp)
target_include_directories(accord_mock_exact_description PUBLIC ..)
target_link_libraries(accord_mock_exact_description PRIVATE nlohmann_json::nlohmann_json)

add_library(accord_mock_exact STATIC byte_set.cpp module.cpp)
target_link_libraries(accord_mock_exact PUBLIC accord_mock_exact_description PRIVATE Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(accord_mock_exact PRIVATE ACCORD_EXACT_ENGINE=${engine} ACCORD_EXACT_VERSION="${version}"
                                                     ACCORD_EXACT_PACKAGES="${packages}")
# Its budget assumes optimised code, whatever the type of the build.
target_compile_options(accord_mock_exact PRIVATE -O2 "-include${PROJECT_SOURCE_DIR}/mockdev/no_opencl.hpp")
if(NOT engine)
  target_sources(accord_mock_exact PRIVATE absent.cpp)
  return()
endif()

file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp)
target_sources(accord_mock_exact PRIVATE ${engine_sources})
target_link_libraries(accord_mock_exact PRIVATE Boost::context)
# These two lose track of a thread that changes its stack.
target_compile_options(accord_mock_exact PRIVATE -fno-sanitize=address,thread)

add_executable(accord-kernel-compiler ${compiler_sources})
set_target_properties(accord-kernel-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/accord)
target_include_directories(accord-kernel-compiler SYSTEM PRIVATE ${ACCORD_LLVM_HEADERS})
target_link_libraries(accord-kernel-compiler PRIVATE accord_mock_exact_description accord_support Boost::headers
                                                     ${ACCORD_LLVM_LIBRARY})
target_compile_definitions(accord-kernel-compiler PRIVATE ACCORD_CLANG="${ACCORD_CLANG}"
                                                          ACCORD_LIBCLC="${ACCORD_LIBCLC}")
add_dependencies(accord_mock_exact accord-kernel-compiler)
install(TARGETS accord-kernel-compiler RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/accord)
