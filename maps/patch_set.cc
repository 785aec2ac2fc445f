#include "maps/patch_set.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "base/checkpoint.h"

namespace jerboa {
namespace {

// Patches that are gone are not counted in Bytes, so they must be few.
constexpr size_t kHeldForEachGone = 16;

size_t HashOfId(std::string_view id) { return std::hash<std::string_view>()(id); }

size_t BytesOf(const Patch& patch) {
  size_t bytes = sizeof(Patch) + sizeof(PatchSet::Entry) + sizeof(size_t) + sizeof(Box) +
                 patch.id.size() + patch.terrain.size() + patch.feature.size();
  for (const std::string& row : patch.rows) bytes += sizeof(std::string) + row.size();
  return bytes;
}

Cell CellHolding(const Point& point) {
  const auto whole = [](double v) { return static_cast<int32_t>(std::clamp(floor(v), -1e9, 1e9)); };
  return {whole(point.x), whole(point.y)};
}

}  // namespace

Box ExtentOf(const Patch& patch) {
  if (!patch.min) return {{0, 0}, {-1, -1}};
  const Cell min = CellHolding(*patch.min);
  if (patch.rows.empty()) return {min, CellHolding(patch.max.value_or(*patch.min))};
  return {min,
          {min.x + static_cast<int32_t>(patch.rows[0].size()) - 1,
           min.y + static_cast<int32_t>(patch.rows.size()) - 1}};
}

void PatchSet::Keys::Sign(Signature& signature) const {
  if (count > hashes.size()) signature.set();
  for (size_t i = 0; i < std::min(count, hashes.size()); ++i)
    signature[hashes[i] % 1024] = signature[hashes[i] / 1024 % 1024] = true;
}

PatchSet::Keys PatchSet::KeysOf(const Box& box) {
  Keys keys;
  if (box.empty()) return keys;
  const Box squares{{box.min.x >> 2, box.min.y >> 2}, {box.max.x >> 2, box.max.y >> 2}};
  if (int64_t{squares.width()} * squares.height() > std::ssize(keys.hashes)) {
    keys.count = keys.hashes.size() + 1;
    return keys;
  }
  squares.ForEach([&](Cell square) { keys.Add(absl::HashOf(square.x, square.y)); });
  return keys;
}

PatchSet PatchSet::Change(std::span<const std::string> remove, std::vector<Patch> add,
                          std::vector<Entry>& touched) const {
  absl::flat_hash_set<std::string_view, std::hash<std::string_view>, std::equal_to<>> leaving;
  Signature may_leave;
  for (const std::string& id : remove) {
    if (leaving.insert(id).second && leaving.size() % 4096 == 0) Checkpoint();
  }
  for (const Patch& patch : add) leaving.insert(patch.id);
  Keys keys;
  for (const std::string_view id : leaving) {
    const size_t hash = HashOfId(id);
    may_leave.set(hash % may_leave.size());
    keys.Add(hash);
  }

  PatchSet next;
  next.chunks_.reserve(chunks_.size() + 1);
  next.size_ = size_;
  next.with_cost_ = with_cost_;
  next.bytes_ = bytes_;
  std::shared_ptr<Chunk> open;  // The last chunk of `next`, if it is ours to append to.
  const auto append = [&](const Entry& patch, size_t hash, const Box& extent) {
    if (next.chunks_.empty() || next.chunks_.back().chunk->patches.size() == kPatchesPerChunk) {
      next.chunks_.push_back({open = std::make_shared<Chunk>()});
      const size_t room = std::min(kPatchesPerChunk, size_ + add.size());
      open->patches.reserve(room);
      open->id_hashes.reserve(room);
      open->extents.reserve(room);
    } else if (next.chunks_.back().chunk != open) {
      next.chunks_.back().chunk = open = std::make_shared<Chunk>(*next.chunks_.back().chunk);
    }
    Keys id;
    id.Add(hash);
    id.Sign(open->ids);
    KeysOf(extent).Sign(open->places);
    open->patches.push_back(patch);
    open->id_hashes.push_back(hash);
    open->extents.push_back(extent);
  };

  for (const Held& held : chunks_) {
    const Chunk& chunk = *held.chunk;
    auto gone = held.gone;
    bool may_stay = &held != &chunks_.back();  // The last is copied by every addition anyway.
    const size_t suspects = keys.MayBeIn(chunk.ids) ? chunk.patches.size() : 0;
    for (size_t i = 0; i < suspects; ++i) {
      if (!may_leave[chunk.id_hashes[i] % may_leave.size()] || gone[i]) continue;
      const Entry& patch = chunk.patches[i];
      if (!leaving.contains(patch->id)) continue;
      gone[i] = true;
      may_stay = may_stay && patch->rows.empty();
      touched.push_back(patch);
      --next.size_;
      next.with_cost_ -= patch->cost != 0;
      next.bytes_ -= BytesOf(*patch);
    }
    if (gone == held.gone ||
        (may_stay && gone.count() * kHeldForEachGone <= chunk.patches.size())) {
      next.chunks_.push_back({held.chunk, gone});
      continue;
    }
    for (size_t i = 0; i < chunk.patches.size(); ++i) {
      if (!gone[i]) append(chunk.patches[i], chunk.id_hashes[i], chunk.extents[i]);
    }
  }
  for (Patch& patch : add) {
    const Entry entry = std::make_shared<const Patch>(std::move(patch));
    append(entry, HashOfId(entry->id), ExtentOf(*entry));
    touched.push_back(entry);
    ++next.size_;
    next.with_cost_ += entry->cost != 0;
    next.bytes_ += BytesOf(*entry);
  }
  return next;
}

std::vector<PatchSet::Entry> PatchSet::DifferenceFrom(const PatchSet& other) const {
  absl::flat_hash_set<std::pair<const Chunk*, uint64_t>> chunks;
  absl::flat_hash_set<Entry> entries;
  const auto toggle = [](auto& set, const auto& member) {
    if (!set.insert(member).second) set.erase(member);
  };
  for (const PatchSet* set : {this, &other}) {
    for (const auto& [chunk, gone] : set->chunks_)
      toggle(chunks, std::pair(chunk.get(), uint64_t{gone.to_ullong()}));
  }
  for (const auto& [chunk, gone] : chunks) {
    for (size_t i = 0; i < chunk->patches.size(); ++i) {
      if ((gone >> i & 1) == 0) toggle(entries, chunk->patches[i]);
    }
  }
  return {entries.begin(), entries.end()};
}

}  // namespace jerboa
