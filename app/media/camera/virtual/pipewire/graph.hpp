#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "media/camera/virtual/pipewire/handles.hpp"

namespace filterscope::media::pipewire {

// Follows which nodes are linked, and which programs they belong to. Call it with the loop locked.
class Graph {
 public:
  using Id = std::uint32_t;

  explicit Graph(pw_core* core);

  // The names of the programs that are linked to the node's output.
  std::vector<std::string> readers_of(Id node) const;

 private:
  struct Link {
    Id from_node;
    Id to_node;
  };
  struct Client {
    std::string name;
    Owned<pw_client> proxy;
    Listener listener;
  };

  void add(Id id, std::string_view type, const spa_dict* properties);
  void add_client(Id id);
  void remove(Id id);

  Owned<pw_registry> registry_;
  Listener listener_;
  std::map<Id, Link> links_;
  std::map<Id, Id> client_of_node_;
  std::map<Id, Client> clients_;
};

}  // namespace filterscope::media::pipewire
