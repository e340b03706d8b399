plenum_add_test(poisson SOURCES c_interface_test.cpp plan_test.cpp solver_test.cpp
  LINK Plenum::poisson Plenum::poisson_c RANKS 1 2 3 4 6)
plenum_add_test(poisson_accuracy SOURCES accuracy_test.cpp LINK Plenum::poisson RANKS 1 2 LONG PoissonAtSize.*)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/poisson examples)
plenum_add_program_test(poisson_from_cpp 1 2)
plenum_add_program_test(poisson_from_c 1 2)
if(TARGET Plenum::poisson_fortran)
  add_executable(poisson_fortran_bindings fortran_test.f90)
  target_link_libraries(poisson_fortran_bindings PRIVATE Plenum::poisson_fortran)
  plenum_add_program_test(poisson_fortran_bindings 1)
  plenum_add_program_test(poisson_from_fortran 1 2)
endif()
