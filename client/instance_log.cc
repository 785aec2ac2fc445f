#include "client/instance_log.h"

#include <utility>

namespace jerboa {
namespace {

// A server that is further behind gets the whole instance in one call instead.
constexpr size_t kMaxSteps = 8;

}  // namespace

void InstanceLog::Stack::Put(v1::Patch patch) {
  Remove(patch.id());
  heights_[patch.id()] = ++top_;
  by_height_.emplace_hint(by_height_.end(), top_, std::move(patch));
}

void InstanceLog::Stack::Remove(const std::string& id) {
  if (const auto node = heights_.extract(id)) by_height_.erase(node.mapped());
}

void InstanceLog::Stack::CopyTo(google::protobuf::RepeatedPtrField<v1::Patch>& out) const {
  for (const auto& [height, patch] : by_height_) *out.Add() = patch;
}

void InstanceLog::Apply(InstanceChange change) {
  revision_ = change.revision;
  deleted_ = change.kind == InstanceChange::Kind::kDelete;
  if (change.kind != InstanceChange::Kind::kUpdate) {
    set_revision_ = revision_;
    patches_ = {};
    steps_.clear();
  }
  if (change.kind == InstanceChange::Kind::kSet) {
    options_ = std::move(change.options);
    if (options_.route.empty()) options_.route = change.name.map;
  }

  if (revision_ != set_revision_) {
    if (steps_.empty() || steps_.back().revision != revision_) steps_.push_back({revision_});
    if (steps_.size() > kMaxSteps) steps_.erase(steps_.begin());
    Step& step = steps_.back();
    for (const std::string& id : change.remove) {
      step.add.Remove(id);
      step.remove.push_back(id);
    }
    for (const v1::Patch& patch : change.add) step.add.Put(patch);
  }
  for (const std::string& id : change.remove) patches_.Remove(id);
  for (v1::Patch& patch : change.add) patches_.Put(std::move(patch));
}

v1::SetInstanceRequest InstanceLog::Whole() const {
  v1::SetInstanceRequest request;
  request.set_revision(revision_);
  request.set_idle_seconds(options_.idle_seconds);
  patches_.CopyTo(*request.mutable_patches());
  return request;
}

std::optional<v1::UpdateInstanceRequest> InstanceLog::TakeStepAfter(uint64_t held) {
  std::erase_if(steps_, [&](const Step& step) { return step.revision <= held; });
  if (steps_.empty() || steps_.front().revision != held + 1) return std::nullopt;
  v1::UpdateInstanceRequest request;
  request.set_revision(held + 1);
  for (std::string& id : steps_.front().remove) request.add_remove(std::move(id));
  steps_.front().add.CopyTo(*request.mutable_add());
  steps_.erase(steps_.begin());
  return request;
}

}  // namespace jerboa
