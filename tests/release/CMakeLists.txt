# What each release promised, held against today's build. A release is a folder named for its version,
# and nothing in it changes afterwards:
#
#   quadrille.h        its header
#   program.c          a program that calls every function that is new in that header
#   inputs.sh          makes the files that its transcripts read
#   *.txt              transcripts of its command, in the form that test_transcript.c describes
#   model.json         files that its command wrote, in each format that is new: models,
#   calibration.json   a calibration, and descriptors
#   photos.qdi

include(interface.cmake)

function(release_test name device)
  add_test(NAME release.${name}
           COMMAND env -u DISPLAY -u WAYLAND_DISPLAY QUADRILLE_TEST_DEVICE=${device}
                   MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 RELEASE=${folder}
                   ${CMAKE_CROSSCOMPILING_EMULATOR} ${ARGN})
  set_tests_properties(release.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

foreach(name IN ITEMS transcript files)
  add_executable(test_release_${name} test_${name}.c)
  target_link_libraries(test_release_${name} PRIVATE support)
  add_dependencies(test_release_${name} quadrille_command)
endforeach()

file(GLOB headers CONFIGURE_DEPENDS */quadrille.h)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)

  # These two see only the shared library.
  set(interface test_release_${release}_interface)
  file(READ ${folder}/program.c text)
  string(APPEND programs "${text}")
  write_interface_test(${folder} "${programs}" ${CMAKE_CURRENT_BINARY_DIR}/${interface}.c)
  add_executable(${interface} ${CMAKE_CURRENT_BINARY_DIR}/${interface}.c)
  target_link_libraries(${interface} PRIVATE quadrille)
  release_test(${release}.interface cpu $<TARGET_FILE:${interface}>)

  set(program test_release_${release}_program)
  add_executable(${program} ${folder}/program.c)
  target_link_libraries(${program} PRIVATE quadrille PkgConfig::CMOCKA OpenGL::EGL OpenGL::OpenGL m)
  release_test(${release}.program.cpu cpu $<TARGET_FILE:${program}>)
  if(text MATCHES QUADRILLE_TEST_DEVICE)
    release_test(${release}.program.gl gl $<TARGET_FILE:${program}>)
    release_test(${release}.program.adopted adopted $<TARGET_FILE:${program}>)
  endif()

  if(EXISTS ${folder}/calibration.json)
    release_test(${release}.files gl $<TARGET_FILE:test_release_files>)
  endif()

  # Transcripts need OpenGL, unless their names start with "cpu".
  file(GLOB transcripts CONFIGURE_DEPENDS ${folder}/*.txt)
  foreach(transcript IN LISTS transcripts)
    cmake_path(GET transcript STEM name)
    string(REGEX MATCH "^cpu" device ${name})
    if(NOT device)
      set(device gl)
    endif()
    if(QUADRILLE_VIEWER OR NOT name STREQUAL viewer)
      release_test(${release}.commands.${name} ${device} $<TARGET_FILE:test_release_transcript> ${transcript})
    endif()
  endforeach()
endforeach()
set_tests_properties(release.0.1.0.commands.calibrate PROPERTIES LABELS long)
