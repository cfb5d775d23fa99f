# Writes a header that holds each given OpenCL file as a string named after the file.
function(accord_embed_opencl output)
  set(header "#pragma once\n\nnamespace accord::impl::sources {\n")
  foreach(input IN LISTS ARGN)
    cmake_path(GET input STEM name)
    file(READ ${input} source)
    # The #line keeps a driver's build log pointing at the file.
    string(APPEND header "inline constexpr const char* ${name} = "
           "R\"opencl(#line 1 \"${name}.cl\"\n${source})opencl\";\n")
  endforeach()
  file(WRITE ${output}.new "${header}}\n")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()
