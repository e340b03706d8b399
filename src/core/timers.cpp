#include <plenum/core/kokkos.hpp>
#include <plenum/core/timers.hpp>

namespace plenum {

Timers::Phase::Phase(Timers& timers, const char* name) : timers_(timers) {
  auto& totals = timers.totals_;
  while (index_ < totals.size() && totals[index_].name != name) ++index_;
  if (index_ == totals.size()) totals.push_back({name});
  Kokkos::Profiling::pushRegion(totals[index_].name);
}

Timers::Phase::~Phase() {
  Kokkos::Profiling::popRegion();
  timers_.totals_[index_].seconds += watch_.seconds();
}

}  // namespace plenum
