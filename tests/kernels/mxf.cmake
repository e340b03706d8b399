plenum_add_test(mxf SOURCES mxf_test.cpp LINK Plenum::kernels)
