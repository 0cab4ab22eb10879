cmake_minimum_required(VERSION 3.21)

file(STRINGS src/quadrille.h version_line REGEX "define QD_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(quadrille VERSION ${version} LANGUAGES C
        DESCRIPTION "Image analysis in OpenGL fragment shaders")

option(QUADRILLE_VIEWER "Build the viewer, which needs GLFW" ${PROJECT_IS_TOP_LEVEL})
option(QUADRILLE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(QUADRILLE_BENCH "Build the benchmarks, which need C++, libmaxflow and CHOLMOD" OFF)
option(QUADRILLE_INSTALL "Make the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(QUADRILLE_PYTHON "Build the Python package, which needs NumPy" OFF)
option(QUADRILLE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(QUADRILLE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
  -Wno-missing-field-initializers # tables leave out their trailing zeros
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${QUADRILLE_WERROR}>:-Werror>)

if(QUADRILLE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# One at a time: asked together, a library in a private prefix gives way to the system's copy.
set(system_libraries "")
foreach(module IN ITEMS glew jansson>=2.13 libexif libjpeg libpng libtiff-4>=4.3 libwebp libwebpdemux zlib)
  string(REGEX MATCH "^[a-z]+" name ${module})
  pkg_check_modules(QUADRILLE_${name} REQUIRED IMPORTED_TARGET ${module})
  list(APPEND system_libraries PkgConfig::QUADRILLE_${name})
endforeach()
find_path(QUADRILLE_STB stb_image.h PATH_SUFFIXES stb REQUIRED DOC "The folder of stb's headers")

set(embedded_shaders ${PROJECT_BINARY_DIR}/shaders.c)
file(GLOB_RECURSE shader_sources CONFIGURE_DEPENDS glsl/*)
add_custom_command(
  OUTPUT ${embedded_shaders}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/glsl -DEXPANDED=${PROJECT_BINARY_DIR}/glsl
          -DOUTPUT=${embedded_shaders} -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
  DEPENDS ${shader_sources} cmake/embed_shaders.cmake
  COMMENT "Embedding shaders"
  VERBATIM)

# The front ends and the tests link these objects directly, to reach what the library hides.
file(GLOB_RECURSE library_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/(cli/|viewer/|media/video/|methods/list)")
add_library(quadrille_objects OBJECT ${library_sources} ${embedded_shaders})
target_include_directories(quadrille_objects PUBLIC src)
target_include_directories(quadrille_objects SYSTEM PUBLIC ${QUADRILLE_STB})
# stb's code is not ours to mend. The optimiser warns even inside a system header.
set_source_files_properties(src/media/pictures/stb_implementation.c src/viewer/stb_implementation.c
  PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=undefined,float-cast-overflow")
# Selects vectorise only if comparisons may not trap, and roots only if they need not set errno. No
# contraction keeps results alike everywhere.
target_compile_options(quadrille_objects PRIVATE -fno-trapping-math -fno-math-errno -ffp-contract=off)
# GCC clears a span with `rep stos` on x86, which takes longer to start than the span's arithmetic.
include(CheckCCompilerFlag)
set(memset_strategy -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
check_c_compiler_flag(${memset_strategy} QUADRILLE_HAS_MEMSET_STRATEGY)
if(QUADRILLE_HAS_MEMSET_STRATEGY)
  target_compile_options(quadrille_objects PRIVATE ${memset_strategy})
endif()
# Inside a project that names no build type, the library should still be fast.
target_compile_options(quadrille_objects PRIVATE $<$<CONFIG:>:-O3>)
target_link_libraries(quadrille_objects
  PUBLIC ${system_libraries} OpenGL::OpenGL OpenGL::EGL OpenMP::OpenMP_C Threads::Threads m
         ${CMAKE_DL_LIBS})

# These are loaded when a file needs them, so only their headers are used here.
pkg_check_modules(HEIF libheif)
target_include_directories(quadrille_objects SYSTEM PRIVATE ${HEIF_INCLUDE_DIRS})
target_compile_definitions(quadrille_objects PUBLIC QUADRILLE_HEIF=$<BOOL:${HEIF_FOUND}>)
include(cmake/video.cmake)
include(cmake/nifti.cmake)

# The list of methods stands apart, so that the tests can add one of their own.
add_library(quadrille_list OBJECT src/methods/list.c)
target_include_directories(quadrille_list PRIVATE src)

add_library(quadrille SHARED)
add_library(quadrille::quadrille ALIAS quadrille)
target_link_libraries(quadrille PRIVATE quadrille_objects quadrille_list)
target_include_directories(quadrille INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
# Alone in a folder, so that our other headers cannot hide a caller's.
configure_file(src/quadrille.h include/quadrille.h COPYONLY)
# Hidden visibility misses the linker's own names, and functions that have an AVX2 version.
file(STRINGS src/quadrille.h declarations REGEX "^QD_API ")
string(REGEX MATCHALL "qd_[a-z_]+\\(" exports "${declarations}")
string(REPLACE "(" "" exports "${exports}")
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")
target_link_options(quadrille PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
set_target_properties(quadrille PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/(main|manual)\\.c$")
add_library(quadrille_commands STATIC EXCLUDE_FROM_ALL ${command_sources})
target_link_libraries(quadrille_commands PRIVATE quadrille_objects)
target_compile_definitions(quadrille_commands PRIVATE QUADRILLE_VIEWER=$<BOOL:${QUADRILLE_VIEWER}>)

add_executable(quadrille_command src/cli/main.c)
target_link_libraries(quadrille_command PRIVATE quadrille_commands quadrille_objects quadrille_list)
set_target_properties(quadrille_command PROPERTIES OUTPUT_NAME quadrille)

if(QUADRILLE_VIEWER)
  include(cmake/viewer.cmake)
  target_link_libraries(quadrille_commands PRIVATE quadrille_viewer)
endif()

if(QUADRILLE_PYTHON)
  include(cmake/python.cmake)
endif()

if(QUADRILLE_INSTALL)
  include(cmake/install.cmake)
endif()

if(QUADRILLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
