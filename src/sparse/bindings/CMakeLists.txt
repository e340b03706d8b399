plenum_add_bindings(sparse SOURCE plenum_sparse.cpp FORTRAN plenum_sparse.f90 USES core)
