# Sends the sources that include Kokkos to nvcc, and leaves the rest, and linking, to the host compiler.
# nvcc is three times slower, and some of the parsing libraries do not survive it.
if(NOT "CUDA" IN_LIST Kokkos_DEVICES OR NOT Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  return()
endif()
set(PLENUM_NVCC_FLAGS "" CACHE STRING "A list of further options for nvcc alone, such as -Xptxas=-v")

set_property(TARGET Kokkos::kokkos APPEND PROPERTY INTERFACE_COMPILE_OPTIONS --expt-extended-lambda --expt-relaxed-constexpr)

kokkos_compiler_is_nvcc(compiler_is_nvcc ${CMAKE_CXX_COMPILER})
if(compiler_is_nvcc)
  return()
endif()
if("CUDA_RELOCATABLE_DEVICE_CODE" IN_LIST Kokkos_OPTIONS)
  kokkos_compilation(GLOBAL)  # nvcc must link too
  return()
endif()

find_package(CUDAToolkit REQUIRED)
get_property(link_options TARGET Kokkos::kokkoscore PROPERTY INTERFACE_LINK_OPTIONS)
string(REGEX REPLACE "-arch=sm_[0-9a-z]+" "" link_options "${link_options}")
set_property(TARGET Kokkos::kokkoscore PROPERTY INTERFACE_LINK_OPTIONS "${link_options}")
set(CMAKE_CXX_COMPILER_LAUNCHER
  ${CMAKE_CURRENT_LIST_DIR}/nvcc-or-host ${CMAKE_CXX_COMPILER_LAUNCHER}
  --nvcc ${CUDAToolkit_NVCC_EXECUTABLE} --Werror=cross-execution-space-call ${PLENUM_NVCC_FLAGS} --host)
