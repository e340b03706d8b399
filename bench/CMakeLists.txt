plenum_add_module(bench
  SOURCES bench.cpp calls.cpp helmholtz.cpp kershaw.cpp machine.cpp measure.cpp meshes.cpp mxf.cpp openblas.cpp
          poisson.cpp report.cpp runs.cpp xsmm.cpp
  PUBLIC Plenum::core
  PRIVATE Plenum::kernels Plenum::poisson Plenum::poisson_c Plenum::run Plenum::sparse_c ${CMAKE_DL_LIBS})

# It takes only interfaces from the modules, and so nothing from Fortran's run-time library.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT CMAKE_CROSSCOMPILING)
  add_library(plenum_bench_fortran OBJECT calls.f90)
  target_link_libraries(plenum_bench_fortran PRIVATE Plenum::poisson_fortran Plenum::sparse_fortran)
  target_sources(plenum_bench PRIVATE $<TARGET_OBJECTS:plenum_bench_fortran>)
  set_source_files_properties(calls.cpp PROPERTIES COMPILE_DEFINITIONS PLENUM_HAVE_FORTRAN)
endif()

if(PLENUM_MPI)
  add_library(plenum_counter MODULE counter.cpp)
  target_link_libraries(plenum_counter PRIVATE MPI::MPI_CXX)
  target_compile_options(plenum_counter PRIVATE -Wall -Wextra)
  set_target_properties(plenum_counter PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

option(PLENUM_BASELINES "Time libxsmm and OpenBLAS in plenum bench, where they are installed" ON)
if(NOT PLENUM_BASELINES OR "CUDA" IN_LIST Kokkos_DEVICES)
  return()
endif()

find_path(PLENUM_LIBXSMM_INCLUDE libxsmm.h)
find_library(PLENUM_LIBXSMM xsmm)
find_library(PLENUM_LIBXSMM_NOBLAS xsmmnoblas)
if(PLENUM_LIBXSMM_INCLUDE AND PLENUM_LIBXSMM AND PLENUM_LIBXSMM_NOBLAS)
  find_package(Threads REQUIRED)
  target_compile_definitions(plenum_bench PRIVATE PLENUM_HAVE_LIBXSMM)
  target_include_directories(plenum_bench SYSTEM PRIVATE ${PLENUM_LIBXSMM_INCLUDE})
  # xsmmnoblas stands in for the BLAS calls that libxsmm falls back on, which its JIT kernels never make.
  # Its empty dgemm_ must never meet Kokkos Kernels, so the real BLAS takes its place where that has one.
  target_link_libraries(plenum_bench PRIVATE
    ${PLENUM_LIBXSMM} $<IF:$<TARGET_EXISTS:Kokkos::BLAS>,Kokkos::BLAS,${PLENUM_LIBXSMM_NOBLAS}> Threads::Threads)
endif()

find_library(PLENUM_OPENBLAS openblas)
if(PLENUM_OPENBLAS)
  target_compile_definitions(plenum_bench PRIVATE PLENUM_OPENBLAS_FILE="${PLENUM_OPENBLAS}")
endif()

# A program of its own, built on request, so that plenum does not load hypre's many libraries.
find_path(PLENUM_HYPRE_INCLUDE HYPRE_struct_ls.h PATH_SUFFIXES hypre)
find_library(PLENUM_HYPRE HYPRE)
if(PLENUM_MPI AND PLENUM_HYPRE_INCLUDE AND PLENUM_HYPRE)
  find_package(MPI REQUIRED COMPONENTS C)
  add_executable(poisson_vs_hypre EXCLUDE_FROM_ALL poisson_vs_hypre.c)
  target_include_directories(poisson_vs_hypre SYSTEM PRIVATE ${PLENUM_HYPRE_INCLUDE})
  target_link_libraries(poisson_vs_hypre PRIVATE Plenum::poisson_c ${PLENUM_HYPRE} MPI::MPI_C)
  target_compile_options(poisson_vs_hypre PRIVATE -Wall -Wextra)
endif()
