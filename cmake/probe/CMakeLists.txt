# Configures only if a suitable Kokkos can be found; scripts/setup builds one otherwise.
cmake_minimum_required(VERSION 3.22)
project(KokkosProbe LANGUAGES CXX)
include(../kokkos.cmake)
