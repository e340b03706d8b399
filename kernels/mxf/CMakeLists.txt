set(PLENUM_MXF_SIZES "1;2;3;4;5;6;7;8;9;10;11;12;13;14;15;16;17;18;19;20;21;22;23;24" CACHE STRING
  "The sizes N at which mxf has compiled kernels; other sizes use one that takes N at run time")

foreach(size IN LISTS PLENUM_MXF_SIZES)
  if(NOT size MATCHES "^[1-9][0-9]?$")
    message(FATAL_ERROR "PLENUM_MXF_SIZES holds '${size}'; give whole numbers from 1 to 99, such as \"6;8;10\"")
  endif()
endforeach()

# A header rather than a definition, which nvcc would split at its commas.
set(arguments int ${PLENUM_MXF_SIZES})
list(JOIN arguments ", " arguments)
configure_file(detail/compiled_sizes.hpp.in generated/mxf_compiled_sizes.hpp @ONLY)

target_sources(plenum_kernels PRIVATE host.cpp mxf.cpp)
target_include_directories(plenum_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
