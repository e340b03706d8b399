find_package(GTest REQUIRED)
find_program(PLENUM_PYTHON python PATHS ${PLENUM_CACHE}/venv/bin NO_DEFAULT_PATH
  DOC "A Python with the packages of scripts/requirements.txt")

add_library(plenum_test_support STATIC support/main.cpp)
target_include_directories(plenum_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(plenum_test_support PUBLIC Plenum::core GTest::gtest GTest::gmock)

set(PLENUM_TEST_ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMP_WAIT_POLICY=passive)
# Open MPI's pool for early messages would otherwise grow by 57 kB whenever a rank first falls behind, like a leak.
list(APPEND PLENUM_TEST_ENVIRONMENT OMPI_MCA_pml_ob1_free_list_num=128)
if(PLENUM_MPI)
  list(APPEND PLENUM_TEST_ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)  # MPI libraries leak, from plug-ins that cannot be named
endif()

# For support/foreign_locale.hpp.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/tr_TR/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR OUTPUT_QUIET ERROR_QUIET)
endif()
if(EXISTS ${locales}/tr_TR/LC_NUMERIC)
  list(APPEND PLENUM_TEST_ENVIRONMENT PLENUM_TEST_LOCALES=${locales})
endif()

# Every GoogleTest in one program, so that scripts/gpu-bundle carries the kernels only once for them all.
add_executable(all_tests EXCLUDE_FROM_ALL)
target_link_libraries(all_tests PRIVATE plenum_test_support)

# One rank gets two threads and several get one each, so both kinds of parallelism are covered.
function(plenum_run_test name ranks program filter label)
  set(threads 2)
  set(launcher)
  if(ranks GREATER 1)
    set(threads 1)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks})
  endif()
  add_test(NAME ${name}.${ranks} COMMAND ${launcher} $<TARGET_FILE:${program}> --gtest_filter=${filter})
  set_tests_properties(${name}.${ranks} PROPERTIES
    LABELS "${label}" TIMEOUT 900 PROCESSORS 2 ENVIRONMENT "${PLENUM_TEST_ENVIRONMENT};OMP_NUM_THREADS=${threads}")
endfunction()

# plenum_add_test(NAME SOURCES ... LINK ... [RANKS 1 2 3] [LONG PATTERN...]) builds test_NAME and runs it at each rank
# count. GoogleTests that match a LONG pattern run apart, with the label "long".
function(plenum_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK;RANKS;LONG" ${ARGN})
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE plenum_test_support ${arg_LINK})
  target_compile_options(test_${name} PRIVATE -Wall -Wextra)
  target_sources(all_tests PRIVATE $<TARGET_OBJECTS:test_${name}>)
  target_link_libraries(all_tests PRIVATE ${arg_LINK})
  if(NOT arg_RANKS OR NOT PLENUM_MPI)
    set(arg_RANKS 1)
  endif()
  list(JOIN arg_LONG ":" long)
  foreach(ranks IN LISTS arg_RANKS)
    plenum_run_test(${name} ${ranks} test_${name} "*-${long}" "")
    if(arg_LONG)
      plenum_run_test(${name}.long ${ranks} test_${name} "${long}" long)
    endif()
  endforeach()
endfunction()

# plenum_add_program_test(PROGRAM RANKS...) runs a program that has its own main(), and fails by its exit status.
function(plenum_add_program_test program)
  foreach(ranks IN LISTS ARGN)
    if(ranks EQUAL 1)
      add_test(NAME ${program}.1 COMMAND ${program})
    elseif(PLENUM_MPI)
      add_test(NAME ${program}.${ranks}
        COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}>)
    else()
      continue()
    endif()
    set_tests_properties(${program}.${ranks} PROPERTIES TIMEOUT 120 PROCESSORS 2 ENVIRONMENT "${PLENUM_TEST_ENVIRONMENT}")
  endforeach()
endfunction()

foreach(module IN LISTS PLENUM_MODULES)
  cmake_path(GET module FILENAME folder)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
