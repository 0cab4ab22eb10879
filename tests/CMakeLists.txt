# The oracle is also the benchmarks' plain C, which is defined as -O2.
add_library(oracle STATIC support/oracle.c support/oracle_saliency.c)
target_include_directories(oracle PUBLIC . ../src)
target_compile_options(oracle PRIVATE -O2)
target_link_libraries(oracle PUBLIC m)

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_library(support STATIC support/check.c support/direct.c support/files.c
                           support/program.c support/scenes.c)
target_link_libraries(support PUBLIC oracle quadrille_objects PkgConfig::CMOCKA)
target_compile_definitions(support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                          QUADRILLE_COMMAND="$<TARGET_FILE:quadrille_command>")

# Builds FOLDER/test_NAME.c and runs it once for each device named after it: with no display, and
# with Mesa held to OpenGL 3.3. A `launcher` that is set runs the program.
function(quadrille_test folder name)
  set(program test_${folder}_${name})
  add_executable(${program} ${folder}/test_${name}.c)
  target_link_libraries(${program} PRIVATE support)
  add_dependencies(${program} quadrille_command)
  foreach(device IN LISTS ARGN)
    add_test(NAME ${folder}.${name}.${device}
             COMMAND env -u DISPLAY -u WAYLAND_DISPLAY QUADRILLE_TEST_DEVICE=${device}
                     MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
                     ${launcher} $<TARGET_FILE:${program}>)
    set_tests_properties(${folder}.${name}.${device} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endfunction()

quadrille_test(core params cpu)
quadrille_test(io picture cpu)
quadrille_test(io formats cpu)
quadrille_test(io tiff cpu)
quadrille_test(io collections cpu)
quadrille_test(io model cpu)
quadrille_test(gl engine gl)
quadrille_test(segment steps cpu gl)
quadrille_test(segment sampler cpu gl)
quadrille_test(segment results cpu gl)
quadrille_test(segment job cpu gl)
quadrille_test(colorize solver cpu gl)
quadrille_test(colorize command cpu)
quadrille_test(superpixels regions cpu gl)
quadrille_test(saliency steps cpu gl)
quadrille_test(saliency results cpu gl)
quadrille_test(saliency command cpu)
quadrille_test(job methods cpu gl)
quadrille_test(cli command cpu)
quadrille_test(cli files cpu)
quadrille_test(regression segment cpu gl)

if(QUADRILLE_VIEWER)
  quadrille_test(viewer app gl)
  target_link_libraries(test_viewer_app PRIVATE quadrille_viewer)
  quadrille_test(viewer replay gl)
  quadrille_test(regression viewer gl)

  find_program(XVFB_RUN xvfb-run)
  find_program(XDOTOOL xdotool)
  if(XVFB_RUN AND XDOTOOL)
    set(launcher ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1400x900x24 -noreset")
  endif()
  quadrille_test(viewer window gl) # skips itself without a display
  unset(launcher)
endif()

if(QUADRILLE_INSTALL AND NOT QUADRILLE_SANITIZE)
  foreach(way IN ITEMS package source)
    add_test(NAME install.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/${way}.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(install.${way} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endif()

if(QUADRILLE_BENCH)
  enable_language(CXX)
  pkg_check_modules(MAXFLOW REQUIRED IMPORTED_TARGET maxflow)
  add_library(expansion MODULE bench/expansion.cpp)
  target_link_libraries(expansion PRIVATE PkgConfig::MAXFLOW)
  find_library(CHOLMOD_LIBRARY cholmod REQUIRED)
  add_library(direct_solve MODULE bench/cholmod.c)
  target_link_libraries(direct_solve PRIVATE ${CHOLMOD_LIBRARY})
  add_executable(bench_segment_steps bench/segment_steps.c)
  target_link_libraries(bench_segment_steps PRIVATE oracle quadrille)
endif()
