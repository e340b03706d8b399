plenum_add_bindings(poisson SOURCE plenum_poisson.cpp FORTRAN plenum_poisson.f90 USES core)
