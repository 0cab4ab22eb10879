# Installation and packages. Every path inside them is relative, so an archive works anywhere.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "The manual page and completion are left out: making them needs an emulator")
else()
  add_executable(quadrille_manual src/cli/args/manual.c)
  target_link_libraries(quadrille_manual PRIVATE quadrille_commands quadrille_objects quadrille_list)
  add_custom_command(
    OUTPUT quadrille.1 quadrille.bash
    COMMAND quadrille_manual quadrille.1 quadrille.bash
    DEPENDS quadrille_manual
    VERBATIM)
  add_custom_target(quadrille_pages ALL DEPENDS quadrille.1 quadrille.bash)
  install(FILES ${PROJECT_BINARY_DIR}/quadrille.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/quadrille.bash RENAME quadrille
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/quadrille.pc.in quadrille.pc @ONLY)
write_basic_package_version_file(quadrille-config-version.cmake COMPATIBILITY AnyNewerVersion)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/quadrille)
install(TARGETS quadrille_command)
install(TARGETS quadrille EXPORT quadrille INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT quadrille NAMESPACE quadrille:: FILE quadrille-targets.cmake
        DESTINATION ${package_folder})
install(FILES cmake/quadrille-config.cmake ${PROJECT_BINARY_DIR}/quadrille-config-version.cmake
        DESTINATION ${package_folder})
install(FILES src/quadrille.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/quadrille.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(QUADRILLE_VIEWER) # it embeds a font and a photo, whose terms go with it
  install(FILES assets/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/assets)
  find_file(QUADRILLE_FONT_LICENCE NAMES copyright LICENSE NO_DEFAULT_PATH
            PATHS /usr/share/doc/fonts-dejavu-core /usr/share/licenses/dejavu-sans-fonts
                  /usr/share/licenses/ttf-dejavu
            DOC "The licence of QUADRILLE_FONT")
  if(QUADRILLE_FONT_LICENCE)
    install(FILES ${QUADRILLE_FONT_LICENCE} RENAME font-licence TYPE DOC)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Quadrille project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "A library, a command and a viewer for segmentation, colorization, saliency and more.")
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # dpkg-shlibdeps cannot see what dlopen() loads. Debian names each for its major version.
  set(recommended libgl1-mesa-dri)
  foreach(library IN ITEMS libavformat libavcodec libavutil libswscale libswresample libheif)
    pkg_check_modules(LOADED_${library} QUIET ${library})
    if(LOADED_${library}_VERSION MATCHES "^[0-9]+")
      list(APPEND recommended ${library}${CMAKE_MATCH_0})
    endif()
  endforeach()
  list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
  include(CPack)
endif()
