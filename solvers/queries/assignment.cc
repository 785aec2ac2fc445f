#include "solvers/queries/assignment.h"

#include <algorithm>
#include <utility>

#include "base/checkpoint.h"

namespace jerboa {
namespace {

constexpr Assignment::Weight kGoingWithout{int64_t{1} << 55};

}  // namespace

void Assignment::Reset(size_t movers) {
  movers_ = movers;
  choices_.clear();
  first_.assign(1, 0);
}

void Assignment::AddMover(std::span<Choice> choices) {
  // The others cannot take all of its best so many.
  const size_t kept = std::min(choices.size(), movers_);
  std::ranges::nth_element(choices, choices.begin() + kept, {}, [](const Choice& choice) {
    return std::pair(choice.weight, choice.place);
  });
  choices_.insert(choices_.end(), choices.begin(), choices.begin() + kept);
  first_.push_back(choices_.size());
}

void Assignment::Solve() {
  places_.clear();
  for (const Choice& choice : choices_) places_.push_back(choice.place);
  std::ranges::sort(places_);
  places_.erase(std::ranges::unique(places_).begin(), places_.end());
  column_of_choice_.clear();
  for (const Choice& choice : choices_)
    column_of_choice_.push_back(std::ranges::lower_bound(places_, choice.place) - places_.begin());
  columns_.assign(places_.size() + movers_, {});
  chosen_.assign(movers_, kNone);
  for (uint32_t mover = 0; mover < movers_; ++mover) {
    if (mover % 16 == 15) Checkpoint();
    Seat(mover);
  }
}

void Assignment::Seat(uint32_t newcomer) {
  const auto column_of = [&](uint32_t mover, uint32_t choice) -> uint32_t {
    return choice != kNone ? column_of_choice_[choice] : places_.size() + mover;
  };
  const auto net_weight = [&](uint32_t mover, uint32_t choice) {
    return (choice != kNone ? choices_[choice].weight : kGoingWithout) +
           columns_[column_of(mover, choice)].price;
  };
  const auto offer = [&](uint32_t mover, uint32_t choice, const Weight& so_far) {
    Column& column = columns_[column_of(mover, choice)];
    const Weight distance = so_far + net_weight(mover, choice);
    if (column.seen_by == newcomer && (column.settled || distance >= column.distance)) return;
    if (column.seen_by != newcomer) seen_.push_back(column_of(mover, choice));
    column = {column.price, column.owner, newcomer, distance, mover, choice, false};
  };
  seen_.clear();
  Column* last = nullptr;
  Weight so_far;
  for (uint32_t mover = newcomer; mover != kNone; mover = last->owner) {
    if (last != nullptr) so_far = last->distance - net_weight(mover, chosen_[mover]);
    for (uint32_t choice = first_[mover]; choice < first_[mover + 1]; ++choice)
      offer(mover, choice, so_far);
    offer(mover, kNone, so_far);
    last = nullptr;
    for (const uint32_t number : seen_) {
      Column& column = columns_[number];
      if (!column.settled && (last == nullptr || column.distance < last->distance)) last = &column;
    }
    last->settled = true;
  }
  const Weight whole = last->distance;
  for (const uint32_t number : seen_) {
    Column& column = columns_[number];
    if (column.settled) column.price = column.price + (whole - column.distance);
  }
  while (true) {
    const uint32_t mover = last->owner = last->mover;
    const uint32_t given_up = std::exchange(chosen_[mover], last->choice);
    if (mover == newcomer) return;
    last = &columns_[column_of(mover, given_up)];
  }
}

size_t Assignment::Bytes() const {
  return choices_.capacity() * (sizeof(Choice) + 2 * sizeof(uint32_t)) +
         columns_.capacity() * (sizeof(Column) + sizeof(uint32_t));
}

}  // namespace jerboa
