plenum_add_test(output SOURCES output_test.cpp LINK Plenum::output Plenum::mesh RANKS 1 3)
if(PLENUM_HDF5)
  plenum_add_test(hdf5 SOURCES checkpoint_test.cpp hdf5_test.cpp LINK Plenum::output RANKS 1 3)
endif()
