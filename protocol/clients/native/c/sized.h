// Passing structs to and from a caller who was built with a longer or shorter version of them.
// Misuse throws, and the boundary in api.cpp turns that into an error.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>

namespace cindertide::c_api {

inline constexpr std::size_t kMaxStructBytes = 4096;

inline void require(bool holds, const char* complaint) {
  if (!holds) throw std::invalid_argument(complaint);
}

// The caller's array of structs, each of the caller's size.
template <typename Struct>
class Destination {
 public:
  Destination(Struct* first, std::size_t size)
      : first_(reinterpret_cast<std::byte*>(first)), size_(size) {
    require(first != nullptr, "the pointer to write to is NULL");
    require(size > 0 && size <= kMaxStructBytes, "a struct's size must be from 1 to 4096");
  }

  void put(const Struct& value, std::size_t index = 0) const {
    std::byte* const place = first_ + (index * size_);
    if (size_ < sizeof value) {
      std::memcpy(place, &value, size_);
      return;
    }
    std::memcpy(place, &value, sizeof value);
    if (size_ > sizeof value) std::memset(place + sizeof value, 0, size_ - sizeof value);
  }

 private:
  std::byte* first_;
  std::size_t size_;
};

// A field that is set but unknown here may be one that safety rests on, so it is refused.
template <typename Struct>
Struct read_struct(const Struct* given, std::size_t size) {
  Struct value{};
  if (given == nullptr) return value;
  require(size > 0 && size <= kMaxStructBytes && size % alignof(Struct) == 0,
          "the size of the options is not that of any version of them");
  const std::span bytes(reinterpret_cast<const std::byte*>(given), size);
  const std::size_t known = std::min(size, sizeof value);
  require(std::ranges::all_of(bytes.subspan(known), [](std::byte b) { return b == std::byte{}; }),
          "an option is set that needs a newer library");
  std::memcpy(&value, given, known);
  return value;
}

}  // namespace cindertide::c_api
