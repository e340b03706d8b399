add_executable(sparse_from_cpp from_cpp.cpp)
target_link_libraries(sparse_from_cpp PRIVATE Plenum::sparse)

add_executable(sparse_from_c from_c.c)
target_link_libraries(sparse_from_c PRIVATE Plenum::sparse_c)
set_target_properties(sparse_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

if(TARGET Plenum::sparse_fortran)
  add_executable(sparse_from_fortran from_fortran.f90)
  target_link_libraries(sparse_from_fortran PRIVATE Plenum::sparse_fortran)
endif()
