// Who sends how much to whom, settled once. An exchange is started and finished apart so that work overlaps it.
#pragma once
#include <plenum/core/communicator.hpp>

namespace plenum {

class ExchangePlan {
 public:
  struct Neighbour {
    int rank;
    int send_count;
    int receive_count;
  };

  ExchangePlan(Communicator comm, std::vector<Neighbour> neighbours);

  [[nodiscard]] bool empty() const { return neighbours_.empty(); }
  /// Both buffers are in host memory and hold each neighbour's items in turn. Leave them alone until finish().
  void start(const void* send, void* receive, std::size_t item_bytes) const;
  void finish() const;

 private:
  struct Requests;
  Communicator comm_;
  std::vector<Neighbour> neighbours_;
  std::shared_ptr<Requests> requests_;
};

/// For exchanges of one item per record of a delivery.
template <class T>
std::vector<ExchangePlan::Neighbour> neighbours_of(const Mail<T>& sent, const Mail<T>& received) {
  std::map<int, ExchangePlan::Neighbour> by_rank;
  for (const auto& [rank, records] : sent) by_rank[rank].send_count = static_cast<int>(records.size());
  for (const auto& [rank, records] : received) by_rank[rank].receive_count = static_cast<int>(records.size());
  std::vector<ExchangePlan::Neighbour> neighbours;
  neighbours.reserve(by_rank.size());
  for (const auto& [rank, counts] : by_rank) neighbours.push_back({rank, counts.send_count, counts.receive_count});
  return neighbours;
}

}  // namespace plenum
