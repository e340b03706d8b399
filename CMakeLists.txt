cmake_minimum_required(VERSION 3.22)
project(Plenum VERSION 0.1.0 LANGUAGES CXX)

option(PLENUM_MPI "Run on several ranks" ON)
option(PLENUM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(PLENUM_CPU "native" CACHE STRING "The -march value to compile for; empty keeps the compiler's default")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Kokkos REQUIRED)
find_package(fmt REQUIRED)
if(PLENUM_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

include(cmake/modules.cmake)

# In dependency order: a module may use only those before it.
set(PLENUM_MODULES src/core src/expression kernels src/krylov src/mesh src/sem src/case src/output src/run bench src/app)
foreach(module IN LISTS PLENUM_MODULES)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${module}/CMakeLists.txt)
    add_subdirectory(${module})
  endif()
endforeach()

if(PLENUM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
