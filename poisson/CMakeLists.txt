option(PLENUM_CUFFT "Use cuFFT on uniform axes, in a CUDA build" ON)

plenum_add_module(poisson
  SOURCES mirrored.cpp plan.cpp problem.cpp solver.cpp
          detail/batch_transform.cpp detail/choices.cpp detail/cyclic_reduction.cpp detail/direct.cpp
          detail/eigenbasis.cpp detail/fourier_basis.cpp detail/singular_line.cpp detail/stencil.cpp detail/thomas.cpp
          detail/tile_fft.cpp detail/tile_transform.cpp detail/transforms.cpp detail/transpose.cpp
          detail/tridiagonal.cpp detail/tuner.cpp
  PUBLIC Plenum::core)
# Of the element kernels it needs only the header with the SIMD type.
configure_file(${PROJECT_SOURCE_DIR}/kernels/simd.hpp generated/plenum/kernels/simd.hpp COPYONLY)
target_include_directories(plenum_poisson PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

if(KokkosKernels_FOUND)
  target_sources(plenum_poisson PRIVATE detail/gemm.cpp)
  target_compile_definitions(plenum_poisson PRIVATE PLENUM_HAVE_KOKKOS_KERNELS)
  target_link_libraries(plenum_poisson PRIVATE Kokkos::kokkoskernels)
endif()

set(fft "no FFT library")
if("CUDA" IN_LIST Kokkos_DEVICES)
  target_compile_definitions(plenum_poisson PRIVATE PLENUM_POISSON_GPU)
  if(PLENUM_CUFFT)
    find_package(CUDAToolkit REQUIRED)
    set(fft cuFFT)
    target_sources(plenum_poisson PRIVATE detail/fft_cufft.cpp)
    target_compile_definitions(plenum_poisson PRIVATE PLENUM_HAVE_FFT)
    target_link_libraries(plenum_poisson PRIVATE CUDA::cufft)
  endif()
else()
  set(fft "built-in FFT")
  target_compile_definitions(plenum_poisson PRIVATE PLENUM_HAVE_FFT)
endif()
message(STATUS "Poisson solver: ${fft}")
set(PLENUM_FFT ${fft} PARENT_SCOPE)

add_subdirectory(bindings)
