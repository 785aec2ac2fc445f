#pragma once

#include <array>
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
    for (const auto& [chunk, gone] : chunks_) {
      for (size_t i = 0; i < chunk->patches.size(); ++i) {
        if (!gone[i]) visit(chunk->patches[i]);
      }
    }
  }

  // Calls visit(const Patch&), bottom first, for each patch whose x and y extent meets `box`.
  template <class Visit>
  void ForEachMeeting(const Box& box, Visit visit) const {
    const Keys places = KeysOf(box);
    for (const auto& [chunk, gone] : chunks_) {
      if (!places.MayBeIn(chunk->places)) continue;
      for (size_t i = 0; i < chunk->extents.size(); ++i) {
        if (!chunk->extents[i].Intersect(box).empty() && !gone[i]) visit(*chunk->patches[i]);
      }
    }
  }

 private:
  static constexpr size_t kPatchesPerChunk = 64;

  // A Bloom filter, with two bits for each hash.
  using Signature = std::bitset<1024>;

  // A few hashes. More than fit stand for every hash.
  struct Keys {
    void Add(size_t hash) { hashes[count++ % hashes.size()] = hash; }
    void Sign(Signature& signature) const;
    bool MayBeIn(const Signature& signature) const {
      bool may = count > hashes.size();
      for (size_t i = 0; !may && i < count; ++i)
        may = signature[hashes[i] % 1024] && signature[hashes[i] / 1024 % 1024];
      return may;
    }

    std::array<size_t, 16> hashes;
    size_t count = 0;
  };
  static Keys KeysOf(const Box& box);

  // Parallel arrays, so that a scan for an id or a place reads no patch.
  struct Chunk {
    Signature ids;
    Signature places;
    std::vector<Entry> patches;
    std::vector<size_t> id_hashes;
    std::vector<Box> extents;
  };

  // A few small patches may leave a chunk without its being copied, as one that a query ignores.
  struct Held {
    std::shared_ptr<const Chunk> chunk;
    std::bitset<kPatchesPerChunk> gone;
  };

  std::vector<Held> chunks_;
  size_t size_ = 0;
  size_t with_cost_ = 0;
  size_t bytes_ = 0;
};

// The cells that a patch's box or rows cover; empty if it has neither.
Box ExtentOf(const Patch& patch);

}  // namespace jerboa
