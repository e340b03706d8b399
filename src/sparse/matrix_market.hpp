// Matrix Market files, in every real variant. Each call is collective, and no rank holds more than its share.
// A fault in a file is an InputError on every rank, which names the line.
#pragma once
#include <filesystem>
#include <plenum/core/communicator.hpp>

namespace plenum::sparse {

struct Matrix;

/// Deals the rows evenly to the ranks. `assembly_seconds` gets the time taken once the file had been parsed.
Matrix read_matrix(const Communicator& comm, const std::filesystem::path& path, double* assembly_seconds = nullptr);

/// This rank's `rows` values, of a file with one column or one row.
std::vector<double> read_vector(const Communicator& comm, const std::filesystem::path& path, int rows);

/// Writes the ranks' values in turn, with the digits to read each back exactly. The name ends in .partial
/// until the file is complete. A failure is a ComputationError, and leaves an earlier file as it was.
void write_vector(const Communicator& comm, const std::filesystem::path& path, const std::vector<double>& values);

/// The same for any text.
void write_in_turn(const Communicator& comm, const std::filesystem::path& path, const std::string& text);

/// Throws an InputError if write_vector() could not create the file, or would replace one of `inputs`.
void check_output(const Communicator& comm, const std::filesystem::path& path,
                  const std::vector<std::filesystem::path>& inputs);

}  // namespace plenum::sparse
