// An exchange among all ranks as one collective call, which some networks serve better than an ExchangePlan's messages.
#pragma once
#include <plenum/core/exchange_plan.hpp>

namespace plenum {

class AllToAll {
 public:
  /// `ranks` lists every rank in order. A rank sends nothing to itself.
  AllToAll(Communicator comm, const std::vector<ExchangePlan::Neighbour>& ranks);

  /// As ExchangePlan's.
  void start(const double* send, double* receive) const;
  void finish() const;

 private:
  struct Request;
  Communicator comm_;
  std::shared_ptr<Request> request_;
};

}  // namespace plenum
