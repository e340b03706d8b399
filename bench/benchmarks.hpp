// The benchmarks. Each is collective, has a source file of its own, and is listed in bench.cpp.
#pragma once
#include <plenum/bench/bench.hpp>

namespace plenum::bench {

std::vector<Row> mxf_rows(const Communicator& ranks, const Machine& machine);
std::vector<Row> helmholtz_rows(const Communicator& ranks, const Machine& machine);
std::vector<Row> poisson_rows(const Communicator& ranks, const Machine& machine);

}  // namespace plenum::bench
