// Matrix Market files, in every real variant. Each call is collective, and no rank holds more than its share.
// A fault in a file is an InputError on every rank, which names the line.
#pragma once
#include <filesystem>
#include <plenum/core/files.hpp>

namespace plenum::sparse {

struct Matrix;

/// Deals the rows evenly to the ranks. `assembly_seconds` gets the time taken once the file had been parsed.
Matrix read_matrix(const Communicator& comm, const std::filesystem::path& path, double* assembly_seconds = nullptr);

/// This rank's `rows` values, of a file with one column or one row.
std::vector<double> read_vector(const Communicator& comm, const std::filesystem::path& path, int rows);

/// Writes the ranks' values in turn, with the digits to read each back exactly. The name ends in .partial
/// until the file is complete. A failure is a ComputationError, and leaves an earlier file as it was.
void write_vector(const Communicator& comm, const std::filesystem::path& path, const std::vector<double>& values);

}  // namespace plenum::sparse
