// Records what an unchanged program asks of MPI and of the heap, for scripts/scaling. It is preloaded, so that it
// stands in MPI's profiling interface, and is named as a Kokkos tool, so that it learns the phases. Each rank writes
// the file $PLENUM_TRACE/RANK. A line starts with its kind and the CPU seconds that the program has used since the line
// before:
//   post       requests, then the messages and bytes sent, then those received, then the ranks posted for since a wait
//   wait       requests
//   reduce     bytes; any collective call
//   enter      the name of a phase
//   leave      the most bytes of heap so far, which leave out MPI's own
#include <malloc.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>
#include <string>

namespace {

class Heap {
 public:
  void change(long bytes) {
    const long now = held_ += bytes;
    for (long seen = peak_; now > seen && !peak_.compare_exchange_weak(seen, now);) {
    }
  }
  [[nodiscard]] long peak() const { return peak_; }

 private:
  std::atomic<long> held_{0};
  std::atomic<long> peak_{0};
};

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

long bytes_of(long count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return count * size;
}

enum Way { out, in };

class Trace {
 public:
  /// Requests that lie side by side make one line, and the time between them is MPI's.
  void post(const MPI_Request* request) {
    if (request != next_request_ || requests_ == 0) begin_line("post");
    next_request_ = request + 1;
    ++requests_;
  }
  void message(Way way, int peer, long bytes) {
    peers_.set(peer % peers_.size());
    ++messages_[way];
    bytes_[way] += bytes;
  }
  void line(const char* kind, const std::string& rest) {
    begin_line(kind);
    peers_.reset();
    std::fprintf(file_, " %s\n", rest.c_str());
  }
  /// Starts the program's clock again.
  int resume(int status = MPI_SUCCESS) {
    resumed_ = cpu_seconds();
    return status;
  }

 private:
  void open() {
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char* folder = std::getenv("PLENUM_TRACE");
    const std::string path = std::string(folder == nullptr ? "." : folder) + "/" + std::to_string(rank);
    file_ = std::fopen(path.c_str(), "w");
    if (file_ != nullptr) return;
    std::perror(path.c_str());
    PMPI_Abort(MPI_COMM_WORLD, 2);
  }

  void begin_line(const char* kind) {
    const double worked = file_ == nullptr ? 0 : cpu_seconds() - resumed_;
    if (file_ == nullptr) open();
    if (requests_ > 0)
      std::fprintf(file_, " %d %ld %ld %ld %ld %zu\n", requests_, messages_[out], bytes_[out], messages_[in],
                   bytes_[in], peers_.count());
    requests_ = 0;
    messages_ = bytes_ = {};
    std::fprintf(file_, "%s %.3e", kind, worked);
  }

  std::FILE* file_ = nullptr;
  double resumed_ = 0;
  const MPI_Request* next_request_ = nullptr;
  int requests_ = 0;
  std::array<long, 2> messages_{};
  std::array<long, 2> bytes_{};
  std::bitset<4096> peers_;
};

// The functions below have fixed signatures, and so nowhere else to keep them.
Heap heap;
Trace trace;

void note_collective(long bytes) { trace.line("reduce", std::to_string(bytes)); }

struct SpaceName {
  char name[64];
};

}  // namespace

void* operator new(std::size_t bytes) {
  void* block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  heap.change(static_cast<long>(malloc_usable_size(block)));
  return block;
}

void operator delete(void* block) noexcept {
  heap.change(-static_cast<long>(malloc_usable_size(block)));
  std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }

extern "C" {

void kokkosp_allocate_data(SpaceName /*space*/, const char* /*label*/, const void* /*data*/, std::uint64_t bytes) {
  heap.change(static_cast<long>(bytes));
}

void kokkosp_deallocate_data(SpaceName /*space*/, const char* /*label*/, const void* /*data*/, std::uint64_t bytes) {
  heap.change(-static_cast<long>(bytes));
}

void kokkosp_push_profile_region(const char* name) {
  trace.line("enter", name);
  trace.resume();
}

void kokkosp_pop_profile_region() {
  trace.line("leave", std::to_string(heap.peak()));
  trace.resume();
}

// The parameters are named by each MPI library in its own way.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request* request) {
  trace.post(request);
  trace.message(out, to, bytes_of(count, type));
  return trace.resume(PMPI_Isend(data, count, type, to, tag, comm, request));
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request* request) {
  trace.post(request);
  trace.message(in, from, bytes_of(count, type));
  return trace.resume(PMPI_Irecv(data, count, type, from, tag, comm, request));
}

// Plenum probes only for what answers the message that it has just posted, so both go in one line.
int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status* status) {
  return trace.resume(PMPI_Probe(from, tag, comm, status));
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status* status) {
  trace.message(in, from, bytes_of(count, type));
  return trace.resume(PMPI_Recv(data, count, type, from, tag, comm, status));
}

int MPI_Ialltoallv(const void* send, const int* send_counts, const int* send_starts, MPI_Datatype send_type,
                   void* receive, const int* receive_counts, const int* receive_starts, MPI_Datatype receive_type,
                   MPI_Comm comm, MPI_Request* request) {
  trace.post(request);
  int ranks = 0;
  PMPI_Comm_size(comm, &ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    if (send_counts[rank] > 0) trace.message(out, rank, bytes_of(send_counts[rank], send_type));
    if (receive_counts[rank] > 0) trace.message(in, rank, bytes_of(receive_counts[rank], receive_type));
  }
  return trace.resume(PMPI_Ialltoallv(send, send_counts, send_starts, send_type, receive, receive_counts,
                                      receive_starts, receive_type, comm, request));
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  trace.line("wait", std::to_string(count - std::count(requests, requests + count, MPI_REQUEST_NULL)));
  return trace.resume(PMPI_Waitall(count, requests, statuses));
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  trace.line("wait", *request == MPI_REQUEST_NULL ? "0" : "1");
  return trace.resume(PMPI_Wait(request, status));
}

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op how, MPI_Comm comm) {
  note_collective(bytes_of(count, type));
  return trace.resume(PMPI_Allreduce(send, receive, count, type, how, comm));
}

int MPI_Scan(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op how, MPI_Comm comm) {
  note_collective(bytes_of(count, type));
  return trace.resume(PMPI_Scan(send, receive, count, type, how, comm));
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  note_collective(bytes_of(count, type));
  return trace.resume(PMPI_Bcast(data, count, type, root, comm));
}

int MPI_Barrier(MPI_Comm comm) {
  note_collective(0);
  return trace.resume(PMPI_Barrier(comm));
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* part) {
  note_collective(0);
  return trace.resume(PMPI_Comm_split(comm, colour, key, part));
}

int MPI_Finalize() {
  trace.line("enter", "end");
  kokkosp_pop_profile_region();
  return PMPI_Finalize();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // extern "C"
