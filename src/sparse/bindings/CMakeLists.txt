# Plenum::sparse is private here, so that C and Fortran sources get none of its C++ options.
add_library(plenum_sparse_c STATIC plenum_sparse.cpp)
target_include_directories(plenum_sparse_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(plenum_sparse_c PRIVATE Plenum::sparse)
target_compile_options(plenum_sparse_c PRIVATE -Wall -Wextra)
add_library(Plenum::sparse_c ALIAS plenum_sparse_c)

if(CMAKE_Fortran_COMPILER_LOADED)
  add_library(plenum_sparse_fortran STATIC plenum_sparse.f90)
  set_target_properties(plenum_sparse_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(plenum_sparse_fortran PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
  target_link_libraries(plenum_sparse_fortran PUBLIC Plenum::sparse_c)
  add_library(Plenum::sparse_fortran ALIAS plenum_sparse_fortran)
endif()
