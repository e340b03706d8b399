// Parcels on their way, end to end: each is a label, and then its records if they are few.
#pragma once
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

namespace plenum::detail {

class Mailbag {
 public:
  using Word = std::uint64_t;
  struct Label {
    int from;
    int to;
    std::size_t count;
  };

  explicit Mailbag(std::size_t record_bytes) : record_bytes_(record_bytes) {}

  /// A larger parcel is worth a message of its own, and only its label is relayed.
  [[nodiscard]] bool encloses(const Label& label) const { return label.count * record_bytes_ <= 2048; }

  void add(const Label& label, const void* records) {
    Word* words = extend(words_of(label));
    std::memcpy(words, &label, sizeof label);
    if (encloses(label)) std::memcpy(words + label_words, records, label.count * record_bytes_);
  }

  /// Calls visit(label, enclosed records).
  template <class Visit>
  void for_each(const Visit& visit) const {
    Label label{};
    for (std::size_t at = 0; at < words_.size(); at += words_of(label)) {
      std::memcpy(&label, &words_[at], sizeof label);
      visit(label, words_.data() + at + label_words);
    }
  }

  /// Removes and returns the parcels for which leaves(receiver) holds.
  template <class Leaves>
  Mailbag take_out(const Leaves& leaves) {
    Mailbag leaving(record_bytes_);
    std::exchange(*this, Mailbag(record_bytes_)).for_each([&](const Label& label, const void* records) {
      (leaves(label.to) ? leaving : *this).add(label, records);
    });
    return leaving;
  }

  [[nodiscard]] const std::vector<Word>& words() const { return words_; }
  /// Room for the words of another bag.
  Word* extend(std::size_t count) {
    words_.resize(words_.size() + count);
    return words_.data() + (words_.size() - count);
  }

 private:
  static constexpr std::size_t label_words = sizeof(Label) / sizeof(Word);

  [[nodiscard]] std::size_t words_of(const Label& label) const {
    return label_words + (encloses(label) ? (label.count * record_bytes_ + sizeof(Word) - 1) / sizeof(Word) : 0);
  }

  std::size_t record_bytes_;
  std::vector<Word> words_;
};

}  // namespace plenum::detail
