plenum_add_module(kernels SOURCES basis.cpp PUBLIC Plenum::core)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/mxf/CMakeLists.txt)
  add_subdirectory(mxf)
endif()
