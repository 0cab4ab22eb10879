# The Python package, ready to import from python/ in the build folder: its source, the library, and
# the type stubs that follow from the library's descriptions.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

set(package ${PROJECT_BINARY_DIR}/python/quadrille)
file(GLOB python_sources CONFIGURE_DEPENDS python/quadrille/*.py python/quadrille/py.typed)
add_custom_command(
  OUTPUT ${package}/_methods.pyi
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${python_sources} ${package}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:quadrille> ${package}/libquadrille.so
  COMMAND ${CMAKE_COMMAND} -E chdir ${package}/.. ${Python_EXECUTABLE} -B -c
          "__import__('quadrille')._stubs.write_stubs()"
  DEPENDS quadrille ${python_sources}
  COMMENT "Assembling the Python package"
  VERBATIM)
add_custom_target(quadrille_python ALL DEPENDS ${package}/_methods.pyi)

if(SKBUILD)
  install(FILES ${package}/libquadrille.so ${package}/_methods.pyi DESTINATION quadrille)
endif()
