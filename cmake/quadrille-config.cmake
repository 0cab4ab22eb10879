# The library is shared and keeps its dependencies to itself, so there is nothing more to find.
include(${CMAKE_CURRENT_LIST_DIR}/quadrille-targets.cmake)
