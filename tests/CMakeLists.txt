# The oracle is also the benchmarks' plain C, which is defined as -O2.
add_library(oracle STATIC support/oracle.c)
target_include_directories(oracle PUBLIC . ../src)
target_compile_options(oracle PRIVATE -O2)
target_link_libraries(oracle PUBLIC m)

if(QUADRILLE_BENCH)
  enable_language(CXX)
  pkg_check_modules(MAXFLOW REQUIRED IMPORTED_TARGET maxflow)
  add_library(expansion MODULE bench/expansion.cpp)
  target_link_libraries(expansion PRIVATE PkgConfig::MAXFLOW)
  add_executable(bench_segment_steps bench/segment_steps.c)
  target_link_libraries(bench_segment_steps PRIVATE oracle quadrille)
endif()
