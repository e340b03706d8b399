#include <algorithm>
#include <map>
#include <plenum/sem/element_order.hpp>

namespace plenum::sem {
namespace {

constexpr int none = -1;

/// What lies across a face.
struct Link {
  int element = none;
  int face = none;
  /// Equal where the nodes of the two faces meet in the same way.
  int twist = none;
};

class Neighbours {
 public:
  Neighbours(const mesh::Mesh& mesh, const std::vector<int>& elements)
      : faces(mesh.faces_per_element()), links_(elements.size() * faces) {
    // At order 2, each face has a node at its centre that only its neighbour shares.
    const std::vector<GlobalIndex> numbers = mesh::number_nodes(mesh, 2);
    const int nodes = mesh.dimension == 3 ? 27 : 9;
    const auto numbers_of = [&](int element) { return &numbers[std::int64_t{elements[element]} * nodes]; };
    constexpr int strides[] = {1, 3, 9};
    const auto centre = [&](int face) { return nodes / 2 + (face % 2 == 0 ? -1 : 1) * strides[face / 2]; };
    const auto link = [&](int from, int to) {
      const GlobalIndex* others = numbers_of(to / faces);
      int twist = 0;
      for (int axis = 0; axis < mesh.dimension; ++axis) {
        if (axis == from % faces / 2) continue;
        const GlobalIndex beside_centre = numbers_of(from / faces)[centre(from % faces) + strides[axis]];
        twist = twist * (nodes + 1) + static_cast<int>(std::find(others, others + nodes, beside_centre) - others);
      }
      links_[from] = {to / faces, to % faces, twist};
    };
    std::vector<std::pair<GlobalIndex, int>> centres(links_.size());
    for (int side = 0; side < static_cast<int>(centres.size()); ++side)
      centres[side] = {numbers_of(side / faces)[centre(side % faces)], side};
    std::sort(centres.begin(), centres.end());
    for (std::size_t k = 1; k < centres.size(); ++k) {
      if (centres[k - 1].first != centres[k].first) continue;
      link(centres[k - 1].second, centres[k].second);
      link(centres[k].second, centres[k - 1].second);
    }
  }

  [[nodiscard]] const Link& across(int element, int face) const { return links_[element * faces + face]; }
  [[nodiscard]] int elements() const { return static_cast<int>(links_.size()) / faces; }

  int faces;

 private:
  std::vector<Link> links_;
};

/// Elements that will lie in neighbouring lanes.
using Gang = std::vector<int>;

/// Forms the widest gangs first. One is seeded along a row of elements, and copied across every face that allows it.
class Gangs {
 public:
  Gangs(const Neighbours& neighbours, int lanes) : neighbours_(neighbours), gang_of_(neighbours.elements(), none) {
    for (int width = lanes; width > 1; width /= 2) {
      for (int element = 0; element < neighbours.elements(); ++element) {
        while (is_free(element) && grow_best(element, width)) {
        }
      }
    }
    for (int element = 0; element < neighbours.elements(); ++element) {
      if (is_free(element)) add({element});
    }
  }

  /// Breadth first, so that a node's copies are stored close together.
  [[nodiscard]] std::vector<Gang> in_sweep() const {
    std::vector<Gang> sweep;
    std::vector<bool> seen(gangs_.size());
    const auto visit = [&](int element) {
      if (element == none || seen[gang_of_[element]]) return;
      seen[gang_of_[element]] = true;
      sweep.push_back(gangs_[gang_of_[element]]);
    };
    std::size_t next = 0;
    for (int start = 0; start < neighbours_.elements(); ++start) {
      for (visit(start); next < sweep.size(); ++next) {
        for (const int element : Gang(sweep[next])) {
          for (int face = 0; face < neighbours_.faces; ++face) visit(neighbours_.across(element, face).element);
        }
      }
    }
    return sweep;
  }

 private:
  [[nodiscard]] bool is_free(int element) const { return element != none && gang_of_[element] == none; }

  /// Unless one of them is taken, or named twice.
  void add(const Gang& gang) {
    for (auto element = gang.begin(); element != gang.end(); ++element) {
      if (!is_free(*element) || std::find(gang.begin(), element, *element) != element) return;
    }
    for (const int element : gang) gang_of_[element] = static_cast<int>(gangs_.size());
    gangs_.push_back(gang);
  }

  void keep_first(std::size_t count) {
    for (; gangs_.size() > count; gangs_.pop_back()) {
      for (const int element : gangs_.back()) gang_of_[element] = none;
    }
  }

  /// The free elements in line with this one along a reference axis, for as long as they face the same way.
  [[nodiscard]] std::vector<int> row_through(int element, int axis) const {
    const auto step = [&](int from, int face) {
      const Link& link = neighbours_.across(from, face);
      return is_free(link.element) && link.face == (face ^ 1) ? link.element : none;
    };
    int first = element;
    for (int before = step(first, 2 * axis); before != none && before != element; before = step(first, 2 * axis))
      first = before;
    std::vector<int> row{first};
    for (int after = step(first, 2 * axis + 1); after != none && after != first; after = step(after, 2 * axis + 1))
      row.push_back(after);
    return row;
  }

  /// The seed is spread along the row, so that its copies along the row are lined up too.
  void grow(const std::vector<int>& row, int width) {
    std::size_t next = gangs_.size();
    Gang gang(width);
    for (int lane = 0; lane < width; ++lane) gang[lane] = row[lane * (row.size() / width)];
    for (add(gang); next < gangs_.size(); ++next) {
      for (int face = 0; face < neighbours_.faces; ++face) {
        const Link& leader = neighbours_.across(gangs_[next][0], face);
        for (int lane = 0; lane < width; ++lane) {
          const Link& link = neighbours_.across(gangs_[next][lane], face);
          gang[lane] = link.face == leader.face && link.twist == leader.twist ? link.element : none;
        }
        add(gang);
      }
    }
  }

  /// From the row through this element that yields most gangs.
  bool grow_best(int element, int width) {
    const std::size_t before = gangs_.size();
    std::size_t most = before;
    std::vector<int> best;
    for (int axis = 0; axis < neighbours_.faces / 2; ++axis) {
      const std::vector<int> row = row_through(element, axis);
      if (static_cast<int>(row.size()) < width) continue;
      grow(row, width);
      if (gangs_.size() > most) {
        most = gangs_.size();
        best = row;
      }
      keep_first(before);
    }
    if (!best.empty()) grow(best, width);
    return !best.empty();
  }

  const Neighbours& neighbours_;
  std::vector<int> gang_of_;
  std::vector<Gang> gangs_;
};

}  // namespace

std::vector<int> lined_up(const mesh::Mesh& mesh, const std::vector<int>& elements, int lanes, int before) {
  const auto fillers = std::min<std::size_t>((lanes - before % lanes) % lanes, elements.size());
  std::vector<int> order(elements.begin(), elements.begin() + fillers);
  const std::vector<int> rest(elements.begin() + fillers, elements.end());
  if (rest.empty()) return order;
  // Gangs of one width fill a batch together.
  std::map<std::size_t, std::vector<int>, std::greater<>> open_batches;
  const auto close = [&](std::vector<int>& batch) {
    for (const int element : batch) order.push_back(rest[element]);
    batch.clear();
  };
  const Neighbours neighbours(mesh, rest);
  for (const Gang& gang : Gangs(neighbours, lanes).in_sweep()) {
    std::vector<int>& batch = open_batches[gang.size()];
    batch.insert(batch.end(), gang.begin(), gang.end());
    if (static_cast<int>(batch.size()) == lanes) close(batch);
  }
  for (auto& [width, batch] : open_batches) close(batch);
  return order;
}

}  // namespace plenum::sem
