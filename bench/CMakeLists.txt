plenum_add_module(bench
  SOURCES bench.cpp helmholtz.cpp machine.cpp measure.cpp mxf.cpp openblas.cpp report.cpp xsmm.cpp
  PUBLIC Plenum::core
  PRIVATE Plenum::kernels ${CMAKE_DL_LIBS})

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
