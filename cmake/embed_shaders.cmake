# Run with -P. Expands the includes of each shader under SOURCE into a file under EXPANDED, where
# the linter finds them, and writes the table of all of them to OUTPUT as C.

function(expand path result)
  file(READ "${SOURCE}/${path}" text)
  while(text MATCHES "#include \"([^\"]+)\"")
    set(directive "${CMAKE_MATCH_0}")
    expand("${CMAKE_MATCH_1}" included)
    string(REPLACE "${directive}" "${included}" text "${text}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE "${EXPANDED}")
file(GLOB_RECURSE shaders RELATIVE "${SOURCE}" "${SOURCE}/*.frag" "${SOURCE}/*.vert")
set(entries "")
foreach(path IN LISTS shaders)
  expand("${path}" text)
  file(WRITE "${EXPANDED}/${path}" "${text}")
  file(READ "${EXPANDED}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND entries "    {\"${path}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"gl/shaders.h\"\n\nconst qd_shader_file qd_shader_files[] = {\n${entries}    {0}};\n")
