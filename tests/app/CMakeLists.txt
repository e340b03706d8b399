set(environment ${PLENUM_TEST_ENVIRONMENT} PLENUM_PROGRAM=$<TARGET_FILE:plenum> PYTHONDONTWRITEBYTECODE=1)
if(PLENUM_MPI)
  list(APPEND environment "PLENUM_LAUNCHER=${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
endif()

set(names bad_input cases commands fields partition partition_meshes run solve solve_bad_input)
# Only such a build runs whole cases in seconds, and takes the memory that `plenum check` predicts.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND 7 IN_LIST PLENUM_ORDERS
   AND NOT PLENUM_DEVICE_LAYOUT AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
  list(APPEND names full_runs heat)
endif()

if(PLENUM_HDF5)
  list(APPEND names mesh_picture poisson)
endif()
list(APPEND names bundle cartesian)
list(APPEND names gmsh mesh_writing)

set(long_names full_runs heat kills monitors paraview restart)
if(PLENUM_HDF5)
  list(APPEND names initial_file kills monitors paraview restart)
endif()

foreach(name IN LISTS names)
  add_test(NAME app.${name}
    COMMAND ${PLENUM_PYTHON} -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(app.${name} PROPERTIES TIMEOUT 900 PROCESSORS 2 ENVIRONMENT "${environment}")
  if(NOT PLENUM_PYTHON)
    set_tests_properties(app.${name} PROPERTIES DISABLED ON)
  endif()
  if(name IN_LIST long_names)
    set_tests_properties(app.${name} PROPERTIES LABELS long)
  endif()
endforeach()
