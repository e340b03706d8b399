plenum_add_test(mxf SOURCES mxf_test.cpp LINK Plenum::kernels)
plenum_add_test(operators SOURCES operators_test.cpp LINK Plenum::kernels)
