# The viewer, as a static library for the command and the tests.
find_package(glfw3 3.3 QUIET)
find_file(QUADRILLE_FONT DejaVuSans.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF
          DOC "The TrueType font to compile into the viewer")
if(NOT glfw3_FOUND OR NOT QUADRILLE_FONT)
  message(FATAL_ERROR "The viewer needs GLFW 3.3 and DejaVuSans.ttf (or -DQUADRILLE_FONT=FILE). "
                      "Install them, or build without it: -DQUADRILLE_VIEWER=OFF")
endif()

file(GLOB viewer_sources CONFIGURE_DEPENDS src/viewer/*.c)
add_library(quadrille_viewer STATIC ${viewer_sources})
target_link_libraries(quadrille_viewer PRIVATE quadrille_objects glfw)

function(quadrille_embed name input)
  set(output ${PROJECT_BINARY_DIR}/${name}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${input} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_file.cmake
    DEPENDS ${input} cmake/embed_file.cmake
    VERBATIM)
  target_sources(quadrille_viewer PRIVATE ${output})
endfunction()

quadrille_embed(embedded_font ${QUADRILLE_FONT})
quadrille_embed(embedded_sample ${PROJECT_SOURCE_DIR}/assets/coffee.png)
