// The message layer of a build with MPI.
#include <mpi.h>
#include <unistd.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <plenum/core/all_to_all.hpp>
#include <plenum/core/device_exchange.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/core/exchange_plan.hpp>
#include <plenum/core/mailbag.hpp>
#include <plenum/core/mpi_library.hpp>
#include <plenum/core/transport.hpp>
#include <utility>

namespace plenum {
namespace {

using detail::Mailbag;

constexpr int exchange_tag = 1;
constexpr int relay_tag = 2;
constexpr int parcel_tag = 3;

MPI_Op operation(Reduction how) {
  if (how == Reduction::sum) return MPI_SUM;
  return how == Reduction::min ? MPI_MIN : MPI_MAX;
}

// MPI reports a bad communicator to the handler of the world (or, from MPI 4, of this rank), which aborts by default.
bool is_intracommunicator(MPI_Comm comm) {
  const std::array<MPI_Comm, 2> notified{MPI_COMM_WORLD, MPI_COMM_SELF};
  std::array<MPI_Errhandler, 2> handlers{};
  for (int i = 0; i < 2; ++i) {
    MPI_Comm_get_errhandler(notified[i], &handlers[i]);
    MPI_Comm_set_errhandler(notified[i], MPI_ERRORS_RETURN);
  }
  int joins_groups = 0;
  const bool valid = MPI_Comm_test_inter(comm, &joins_groups) == MPI_SUCCESS;
  for (int i = 0; i < 2; ++i) {
    MPI_Comm_set_errhandler(notified[i], handlers[i]);
    MPI_Errhandler_free(&handlers[i]);
  }
  return valid && joins_groups == 0;
}

int message_bytes(int count, std::size_t item_bytes) {
  const std::size_t bytes = count * item_bytes;
  if (bytes > std::numeric_limits<int>::max())
    throw std::length_error("a message between two ranks would take 2 GiB or more; use more ranks");
  return static_cast<int>(bytes);
}

bool has_launcher() {
  const std::array marks{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID", "ALPS_APP_PE"};
  return std::any_of(marks.begin(), marks.end(), [](const char* name) { return std::getenv(name) != nullptr; });
}

void receive_into(Mailbag& bag, MPI_Comm comm, int from) {
  MPI_Status status;
  MPI_Probe(from, relay_tag, comm, &status);
  int count = 0;
  MPI_Get_count(&status, MPI_UINT64_T, &count);
  MPI_Recv(bag.extend(count), count, MPI_UINT64_T, from, relay_tag, comm, MPI_STATUS_IGNORE);
}

/// Leaves each rank with the parcels for it. The ranks are halved again and again, and each trades one message with a
/// partner in the other half: a crystal router.
void relay(Mailbag& bag, MPI_Comm comm, int rank, int ranks) {
  for (int begin = 0, end = ranks; end - begin > 1;) {
    const int lower = (end - begin + 1) / 2;
    const int middle = begin + lower;
    const bool is_lower = rank < middle;
    const Mailbag leaving = bag.take_out([&](int to) { return (to < middle) != is_lower; });
    MPI_Request sending = MPI_REQUEST_NULL;
    MPI_Isend(leaving.words().data(), static_cast<int>(leaving.words().size()), MPI_UINT64_T,
              is_lower ? std::min(rank + lower, end - 1) : rank - lower, relay_tag, comm, &sending);
    if (rank + lower < end || !is_lower) receive_into(bag, comm, is_lower ? rank + lower : rank - lower);
    // Of an odd number, the last of the lower half has no partner, and sends to the last of the upper.
    if (rank == end - 1 && (end - begin) % 2 == 1) receive_into(bag, comm, middle - 1);
    MPI_Waitall(1, &sending, MPI_STATUSES_IGNORE);
    (is_lower ? end : begin) = middle;
  }
}

}  // namespace

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return {text.data(), std::strcspn(text.data(), ",\n")};
}

bool detail::start_transport() {
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) return false;
  // Without a launcher, Open MPI would spend a third of a second starting a daemon that nothing uses.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  if (!has_launcher()) {
    // It would also spend a fifth of a second loading the drivers of networks, which a lone process does not use.
    setenv("OMPI_MCA_pml", "ob1", 0);
    // Lone processes would share one scratch folder, which the first to end removes while another is making it.
    std::error_code none;
    const std::filesystem::path scratch = std::filesystem::temp_directory_path(none) / "plenum-mpi.";
    if (!none) setenv("OMPI_MCA_orte_top_session_dir", (scratch.string() + std::to_string(getpid())).c_str(), 0);
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  return true;
}

void detail::stop_transport() { MPI_Finalize(); }

bool detail::transport_has_stopped() {
  int stopped = 0;
  MPI_Finalized(&stopped);
  return stopped != 0;
}

bool detail::transport_reads_gpu_memory() {
#if defined(CRAY_MPICH_VERSION)
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && std::string(enabled) == "1";
#elif defined(OMPI_HAVE_MPI_EXT_CUDA) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

struct Communicator::Handle {
  MPI_Comm comm = MPI_COMM_NULL;

  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (!detail::transport_has_stopped()) MPI_Comm_free(&comm);
  }

  // A private copy keeps our messages apart from the calling program's.
  static std::shared_ptr<Handle> copy_of(MPI_Comm original) {
    auto handle = std::make_shared<Handle>();
    MPI_Comm_dup(original, &handle->comm);
    return handle;
  }
};

Communicator::Communicator(std::shared_ptr<Handle> handle) : handle_(std::move(handle)) {
  MPI_Comm_rank(handle_->comm, &rank_);
  MPI_Comm_size(handle_->comm, &size_);
}

Communicator Communicator::world() { return Communicator(Handle::copy_of(MPI_COMM_WORLD)); }
Communicator Communicator::self() { return Communicator(Handle::copy_of(MPI_COMM_SELF)); }

Communicator Communicator::from_handle(int fortran_handle) {
  MPI_Comm comm = MPI_Comm_f2c(fortran_handle);
  if (!is_intracommunicator(comm)) {
    throw InputError(std::to_string(fortran_handle) + " is not the Fortran handle of an MPI intracommunicator");
  }
  return Communicator(Handle::copy_of(comm));
}

int Communicator::fortran_handle() const { return MPI_Comm_c2f(handle_->comm); }

Communicator Communicator::split(int colour) const {
  auto part = std::make_shared<Handle>();
  MPI_Comm_split(handle_->comm, colour, rank_, &part->comm);
  return Communicator(part);
}

Communicator Communicator::node() const {
  auto part = std::make_shared<Handle>();
  MPI_Comm_split_type(handle_->comm, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part->comm);
  return Communicator(part);
}

void Communicator::barrier() const { MPI_Barrier(handle_->comm); }

void Communicator::abort(int status) const {
  MPI_Abort(handle_->comm, status);
  std::_Exit(status);
}

void Communicator::reduce(Reduction how, double* values, int count) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, operation(how), handle_->comm);
}

void Communicator::reduce(Reduction how, std::int64_t* values, int count) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, operation(how), handle_->comm);
}

std::int64_t Communicator::sum_before(std::int64_t value) const {
  std::int64_t through = 0;
  MPI_Scan(&value, &through, 1, MPI_INT64_T, MPI_SUM, handle_->comm);
  return through - value;
}

void Communicator::broadcast_bytes(void* data, std::size_t bytes, int root) const {
  constexpr std::size_t piece = std::size_t{1} << 30;  // MPI counts are 32-bit
  for (std::size_t done = 0; done < bytes; done += piece) {
    MPI_Bcast(static_cast<char*>(data) + done, static_cast<int>(std::min(piece, bytes - done)), MPI_BYTE, root,
              handle_->comm);
  }
}

// Small parcels are relayed, so a rank that writes a little to every other still sends only log2(ranks) messages.
void Communicator::deliver_parcels(const std::vector<Parcel>& parcels, std::size_t record_bytes,
                                   const Inbox& inbox) const {
  MPI_Comm comm = handle_->comm;
  MPI_Datatype record = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(record_bytes), MPI_BYTE, &record);
  MPI_Type_commit(&record);
  Mailbag bag(record_bytes);
  std::vector<MPI_Request> pending;
  for (const Parcel& parcel : parcels) {
    if (parcel.to != rank_) bag.add({rank_, parcel.to, parcel.count}, parcel.records);
  }
  relay(bag, comm, rank_, size_);
  bag.for_each([&](const Mailbag::Label& label, const void* enclosed) {
    void* records = inbox(label.from, label.count);
    if (bag.encloses(label)) {
      std::memcpy(records, enclosed, label.count * record_bytes);
    } else {
      MPI_Irecv(records, static_cast<int>(label.count), record, label.from, parcel_tag, comm, &pending.emplace_back());
    }
  });
  for (const Parcel& parcel : parcels) {
    if (parcel.to == rank_) {
      std::memcpy(inbox(rank_, parcel.count), parcel.records, parcel.count * record_bytes);
    } else if (!bag.encloses({rank_, parcel.to, parcel.count})) {
      MPI_Isend(parcel.records, static_cast<int>(parcel.count), record, parcel.to, parcel_tag, comm,
                &pending.emplace_back());
    }
  }
  MPI_Waitall(static_cast<int>(pending.size()), pending.data(), MPI_STATUSES_IGNORE);
  MPI_Type_free(&record);
}

struct ExchangePlan::Requests {
  std::vector<MPI_Request> pending;
};

ExchangePlan::ExchangePlan(Communicator comm, std::vector<Neighbour> neighbours)
    : comm_(std::move(comm)), neighbours_(std::move(neighbours)), requests_(std::make_shared<Requests>()) {
  requests_->pending.resize(2 * neighbours_.size(), MPI_REQUEST_NULL);
}

void ExchangePlan::start(const void* send, void* receive, std::size_t item_bytes) const {
  const auto* outgoing = static_cast<const char*>(send);
  auto* incoming = static_cast<char*>(receive);
  MPI_Request* request = requests_->pending.data();
  for (const Neighbour& neighbour : neighbours_) {
    const int receive_bytes = message_bytes(neighbour.receive_count, item_bytes);
    const int send_bytes = message_bytes(neighbour.send_count, item_bytes);
    if (receive_bytes > 0)
      MPI_Irecv(incoming, receive_bytes, MPI_BYTE, neighbour.rank, exchange_tag, comm_.handle_->comm, request++);
    if (send_bytes > 0)
      MPI_Isend(outgoing, send_bytes, MPI_BYTE, neighbour.rank, exchange_tag, comm_.handle_->comm, request++);
    incoming += receive_bytes;
    outgoing += send_bytes;
  }
}

void ExchangePlan::finish() const {
  MPI_Waitall(static_cast<int>(requests_->pending.size()), requests_->pending.data(), MPI_STATUSES_IGNORE);
}

struct AllToAll::Request {
  std::vector<int> send_counts, send_starts{0}, receive_counts, receive_starts{0};
  MPI_Request pending = MPI_REQUEST_NULL;
};

AllToAll::AllToAll(Communicator comm, const std::vector<ExchangePlan::Neighbour>& ranks)
    : comm_(std::move(comm)), request_(std::make_shared<Request>()) {
  for (const ExchangePlan::Neighbour& rank : ranks) {
    request_->send_counts.push_back(rank.send_count);
    request_->send_starts.push_back(request_->send_starts.back() + rank.send_count);
    request_->receive_counts.push_back(rank.receive_count);
    request_->receive_starts.push_back(request_->receive_starts.back() + rank.receive_count);
  }
}

void AllToAll::start(const double* send, double* receive) const {
  Request& request = *request_;
  MPI_Ialltoallv(send, request.send_counts.data(), request.send_starts.data(), MPI_DOUBLE, receive,
                 request.receive_counts.data(), request.receive_starts.data(), MPI_DOUBLE,
                 MPI_Comm_f2c(comm_.fortran_handle()), &request.pending);
}

void AllToAll::finish() const { MPI_Wait(&request_->pending, MPI_STATUS_IGNORE); }

}  // namespace plenum
