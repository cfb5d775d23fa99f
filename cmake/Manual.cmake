# The installed manual, and man pages made from each tool's --help.

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

find_program(ACCORD_HELP2MAN help2man)
if(NOT ACCORD_HELP2MAN OR CMAKE_CROSSCOMPILING)
  message(STATUS "Accord: no man pages; they need help2man, and tools that run on this machine")
  return()
endif()

function(accord_add_man_page tool summary)
  # A target, or a script that lies beside the programs.
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${tool})
  set(dependency ${program})
  if(TARGET ${tool})
    set(program $<TARGET_FILE:${tool}>)
    set(dependency ${tool})
  endif()
  set(page ${PROJECT_BINARY_DIR}/${tool}.1)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${ACCORD_HELP2MAN} --no-info --name=${summary} --version-string=${PROJECT_VERSION} --output=${page}
            ${program}
    DEPENDS ${dependency}
    VERBATIM)
  add_custom_target(${tool}-man ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

accord_add_man_page(accord-info "list the devices that libaccord can use")
if(ACCORD_TOOLS)
  accord_add_man_page(accord-bench "time backends of CP2K's accelerator interfaces")
  accord_add_man_page(accord-check "check a backend of CP2K's accelerator interfaces")
  accord_add_man_page(accord-record "record a program's calls to its backend")
  accord_add_man_page(accord-mock "run a program on a simulated GPU")
endif()
if(TARGET accord_mock_cuda)
  accord_add_man_page(accord-cudacc "compile CUDA for the mock device")
  accord_add_man_page(accord-hipcc "compile HIP for the mock device")
endif()
