set(environment ${PLENUM_TEST_ENVIRONMENT} PLENUM_PROGRAM=$<TARGET_FILE:plenum> PYTHONDONTWRITEBYTECODE=1)
if(PLENUM_MPI)
  list(APPEND environment "PLENUM_LAUNCHER=${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
endif()

foreach(name IN ITEMS bad_input cases commands fields run solve solve_bad_input)
  add_test(NAME app.${name}
    COMMAND ${PLENUM_PYTHON} -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(app.${name} PROPERTIES TIMEOUT 900 PROCESSORS 2 ENVIRONMENT "${environment}")
  if(NOT PLENUM_PYTHON)
    set_tests_properties(app.${name} PROPERTIES DISABLED ON)
  endif()
endforeach()
