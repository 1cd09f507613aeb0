// Lua values as bytes, for storage, and as JSON, for replies and messages. Each function charges
// for its work, and raises a Lua error for what it cannot convert.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

struct lua_State;

namespace cindertide::script {

inline constexpr int kMaxValueDepth = 32;

// Booleans, numbers, strings, and tables of them. The same value comes back, less its metatables.
std::string pack_value(lua_State* lua, int index);
void push_packed(lua_State* lua, std::string_view bytes);

// A table whose keys are 1 to n is an array, and any other an object, in order of key. An empty
// one is an object. A null becomes nil.
nlohmann::ordered_json json_of(lua_State* lua, int index);
void push_json(lua_State* lua, const nlohmann::ordered_json& value);
std::string json_text_of(lua_State* lua, int index);
// For a client: a string as it is, and anything else as JSON.
std::string data_of(lua_State* lua, int index);
// False, with nothing pushed, if it is not JSON or is nested too deeply.
bool push_json_text(lua_State* lua, std::string_view text);

}  // namespace cindertide::script
