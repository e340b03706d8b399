# Where scripts/setup installs Kokkos and the Python tools, so that every clone shares them.
if("$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(PLENUM_CACHE "$ENV{HOME}/.cache/plenum")
else()
  set(PLENUM_CACHE "$ENV{XDG_CACHE_HOME}/plenum")
endif()
