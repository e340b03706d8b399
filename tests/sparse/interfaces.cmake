# The examples, and tests that are programs of their own because they start and stop the library.
plenum_add_test(c_interface SOURCES c_interface_test.cpp LINK Plenum::core Plenum::sparse_c RANKS 1 2 3)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/sparse examples)
plenum_add_program_test(sparse_from_cpp 1 2)
plenum_add_program_test(sparse_from_c 1 2)

if(PLENUM_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  add_executable(sparse_mpi_host mpi_host_test.c)
  target_link_libraries(sparse_mpi_host PRIVATE Plenum::sparse_c MPI::MPI_C)
  plenum_add_program_test(sparse_mpi_host 2)
endif()

if(TARGET Plenum::sparse_fortran)
  add_executable(sparse_fortran_bindings fortran_test.f90)
  target_link_libraries(sparse_fortran_bindings PRIVATE Plenum::sparse_fortran)
  plenum_add_program_test(sparse_fortran_bindings 1)
  plenum_add_program_test(sparse_from_fortran 1 2)
endif()
