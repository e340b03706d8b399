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

}  // namespace plenum
