add_executable(poisson_from_cpp from_cpp.cpp)
target_link_libraries(poisson_from_cpp PRIVATE Plenum::poisson)

add_executable(poisson_from_c from_c.c)
target_link_libraries(poisson_from_c PRIVATE Plenum::poisson_c)
set_target_properties(poisson_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

if(TARGET Plenum::poisson_fortran)
  add_executable(poisson_from_fortran from_fortran.f90)
  target_link_libraries(poisson_from_fortran PRIVATE Plenum::poisson_fortran)
endif()
