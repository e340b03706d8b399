set(usual_orders 1 2 3 4 5 6 7 8 9 10 11)
if(NOT "CUDA" IN_LIST Kokkos_DEVICES) # a GPU's kernels are known not to spill only that far
  list(APPEND usual_orders 12 13 14 15)
endif()
set(PLENUM_ORDERS "${usual_orders}" CACHE STRING "Polynomial orders that get kernels compiled for them")

list(JOIN PLENUM_ORDERS ", " order_list)
file(CONFIGURE OUTPUT generated/compiled_orders.hpp
  CONTENT "#include <utility>\nusing CompiledOrders = std::integer_sequence<int, @order_list@>;\n" @ONLY)
set(instantiations)
foreach(order IN LISTS PLENUM_ORDERS)
  configure_file(detail/order.cpp.in generated/order_${order}.cpp @ONLY)
  list(PREPEND instantiations ${CMAKE_CURRENT_BINARY_DIR}/generated/order_${order}.cpp)
endforeach()

set(PLENUM_ATHREAD "" CACHE STRING "Run element operators through the Athread kernels for sw26010 or sw26010-pro")
set(apply operators.cpp)
if(PLENUM_ATHREAD)
  set(apply athread/apply.cpp)
  set_source_files_properties(${apply} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:None>:-O2>)  # it copies every field
endif()

plenum_add_module(kernels
  SOURCES ${instantiations} any_order.cpp basis.cpp geometry.cpp ${apply} table.cpp
  PUBLIC Plenum::core)
target_include_directories(plenum_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_subdirectory(mxf)
add_subdirectory(athread)
