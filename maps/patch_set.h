#pragma once

#include <bitset>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "maps/patch.h"

namespace jerboa {

// An instance's patches, bottom first. Immutable, so any thread may read one. A changed set shares
// all but a few dozen entries with the one it came from, which keeps a change cheap in a large set.
class PatchSet {
 public:
  using Entry = std::shared_ptr<const Patch>;

  // This set without the ids in `remove` or in `add`, and with `add` on top in the order given.
  // Ids in `add` must differ. Every patch that went or came is appended to `touched`.
  PatchSet Change(std::span<const std::string> remove, std::vector<Patch> add,
                  std::vector<Entry>& touched) const;

  // The entries that only one of the two sets has.
  std::vector<Entry> DifferenceFrom(const PatchSet& other) const;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool has_costs() const { return with_cost_ > 0; }
  size_t Bytes() const { return bytes_; }

  // Calls visit(const Entry&) for each patch, bottom first.
  template <class Visit>
  void ForEach(Visit visit) const {
    for (const auto& chunk : chunks_) {
      for (const Entry& patch : chunk->patches) visit(patch);
    }
  }

  // Calls visit(const Patch&), bottom first, for each patch whose x and y extent meets `box`.
  template <class Visit>
  void ForEachMeeting(const Box& box, Visit visit) const {
    Signature places;
    Sign(box, places);
    for (const auto& chunk : chunks_) {
      if ((chunk->places & places).none()) continue;
      for (size_t i = 0; i < chunk->extents.size(); ++i) {
        if (!chunk->extents[i].Intersect(box).empty()) visit(*chunk->patches[i]);
      }
    }
  }

 private:
  // A bit for each of some hashes. Two that share none have nothing in common.
  using Signature = std::bitset<1024>;
  static void Sign(const Box& box, Signature& signature);

  // Parallel arrays, so that a scan for an id or a place reads no patch.
  struct Chunk {
    Signature ids;
    Signature places;
    std::vector<Entry> patches;
    std::vector<size_t> id_hashes;
    std::vector<Box> extents;
  };

  std::vector<std::shared_ptr<const Chunk>> chunks_;
  size_t size_ = 0;
  size_t with_cost_ = 0;
  size_t bytes_ = 0;
};

// The cells that a patch's box or rows cover; empty if it has neither.
Box ExtentOf(const Patch& patch);

}  // namespace jerboa
