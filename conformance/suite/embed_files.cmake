# Writes OUTPUT, which defines embedded_files() with the contents of the files in INPUTS.
set(source "#include \"embedded_files.hpp\"\n\n")
string(APPEND source "const std::map<std::string_view, std::string_view>& accord::check::embedded_files() {\n"
       "  static const std::map<std::string_view, std::string_view> files = {\n")
foreach(path IN LISTS INPUTS)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND source "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}  };\n  return files;\n}\n")
