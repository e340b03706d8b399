plenum_add_bindings(core SOURCE calls.cpp FORTRAN plenum_codes.f90)
