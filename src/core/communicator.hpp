// A group of ranks. With PLENUM_MPI off there is one rank, behind the same calls.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace plenum {

/// Numbers of elements and nodes over all ranks.
using GlobalIndex = std::int64_t;

/// Records by the rank that they go to, or came from.
template <class T>
using Mail = std::map<int, std::vector<T>>;

enum class Reduction { sum, min, max };

/// Cheap to copy. Every call but rank() and size() is collective.
class Communicator {
 public:
  static Communicator world();
  /// This rank alone.
  static Communicator self();
  /// The ranks of a communicator of the calling program, given as MPI_Comm_c2f(comm) so that no header needs mpi.h.
  /// Throws an InputError if the handle names none.
  static Communicator from_handle(int fortran_handle);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// For a library that calls MPI itself: MPI_Comm_f2c turns it into these ranks. Not collective; 0 without MPI.
  [[nodiscard]] int fortran_handle() const;

  /// The ranks that give the same colour, in their present order.
  [[nodiscard]] Communicator split(int colour) const;
  /// The ranks that share this rank's memory.
  [[nodiscard]] Communicator node() const;
  void barrier() const;
  /// Ends every rank at once, for a failure that the others cannot know of. Not collective.
  [[noreturn]] void abort(int status) const;

  void reduce(Reduction how, double* values, int count) const;
  void reduce(Reduction how, std::int64_t* values, int count) const;
  template <class T>
  [[nodiscard]] T sum(T value) const {
    return reduced(Reduction::sum, value);
  }
  template <class T>
  [[nodiscard]] T min(T value) const {
    return reduced(Reduction::min, value);
  }
  template <class T>
  [[nodiscard]] T max(T value) const {
    return reduced(Reduction::max, value);
  }
  /// The sum over the ranks before this one.
  [[nodiscard]] std::int64_t sum_before(std::int64_t value) const;

  void broadcast_bytes(void* data, std::size_t bytes, int root) const;
  /// Copies a string or a vector of plain records from `root`.
  template <class Container>
  void broadcast(Container& values, int root) const {
    std::size_t count = values.size();
    broadcast_bytes(&count, sizeof count, root);
    values.resize(count);
    broadcast_bytes(values.data(), count * sizeof(typename Container::value_type), root);
  }

  /// Sends plain records to ranks (this one included) that need not expect them, and returns what arrived.
  template <class T>
  [[nodiscard]] Mail<T> deliver(const Mail<T>& outgoing) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<Parcel> parcels;
    for (const auto& [to, records] : outgoing) {
      if (!records.empty()) parcels.push_back({to, records.data(), records.size()});
    }
    Mail<T> incoming;
    deliver_parcels(parcels, sizeof(T), [&](int from, std::size_t count) -> void* {
      incoming[from].resize(count);
      return incoming[from].data();
    });
    return incoming;
  }

  /// Runs `work`, which must not communicate. If it throws an InputError or a ComputationError on any rank,
  /// every rank throws the error of the lowest such rank.
  void agree(const std::function<void()>& work) const;

 private:
  friend class ExchangePlan;
  struct Handle;
  struct Parcel {
    int to;
    const void* records;
    std::size_t count;
  };
  using Inbox = std::function<void*(int from, std::size_t count)>;

  explicit Communicator(std::shared_ptr<Handle> handle);
  void deliver_parcels(const std::vector<Parcel>& parcels, std::size_t record_bytes, const Inbox& inbox) const;

  template <class T>
  [[nodiscard]] T reduced(Reduction how, T value) const {
    auto wide = static_cast<std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>>(value);
    reduce(how, &wide, 1);
    return static_cast<T>(wide);
  }

  std::shared_ptr<Handle> handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace plenum
