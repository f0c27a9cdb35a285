#include "media/camera/virtual/pipewire/graph.hpp"

#include <spa/utils/string.h>

namespace filterscope::media::pipewire {
namespace {

Graph::Id id_in(const spa_dict* properties, const char* key) {
  Graph::Id id = SPA_ID_INVALID;
  spa_atou32(spa_dict_lookup(properties, key), &id, 10);  // It leaves `id` alone if it fails.
  return id;
}

}  // namespace

Graph::Graph(pw_core* core) : registry_(own(pw_core_get_registry(core, PW_VERSION_REGISTRY, 0))) {
  static constexpr pw_registry_events kEvents{
      .version = PW_VERSION_REGISTRY_EVENTS,
      .global =
          [](void* self, Id id, std::uint32_t /*permissions*/, const char* type,
             std::uint32_t /*version*/, const spa_dict* properties) {
            if (properties != nullptr) static_cast<Graph*>(self)->add(id, type, properties);
          },
      .global_remove = [](void* self, Id id) { static_cast<Graph*>(self)->remove(id); }};
  pw_registry_add_listener(registry_.get(), listener_.hook(), &kEvents, this);
}

std::vector<std::string> Graph::readers_of(Id node) const {
  std::vector<std::string> names;
  for (const auto& [id, link] : links_) {
    if (link.from_node != node) continue;
    const auto owner = client_of_node_.find(link.to_node);
    const auto client =
        owner == client_of_node_.end() ? clients_.end() : clients_.find(owner->second);
    const bool has_name = client != clients_.end() && !client->second.name.empty();
    names.push_back(has_name ? client->second.name : "an unnamed program");
  }
  return names;
}

void Graph::add(Id id, std::string_view type, const spa_dict* properties) {
  if (type == PW_TYPE_INTERFACE_Link) {
    links_[id] = {id_in(properties, PW_KEY_LINK_OUTPUT_NODE),
                  id_in(properties, PW_KEY_LINK_INPUT_NODE)};
  } else if (type == PW_TYPE_INTERFACE_Node) {
    client_of_node_[id] = id_in(properties, PW_KEY_CLIENT_ID);
  } else if (type == PW_TYPE_INTERFACE_Client) {
    add_client(id);
  }
}

// The registry knows a client only by the name that it connected with. A browser's connection is
// made for it by the camera portal, and renamed later, so we follow the client itself.
void Graph::add_client(Id id) {
  static constexpr pw_client_events kEvents{
      .version = PW_VERSION_CLIENT_EVENTS, .info = [](void* client, const pw_client_info* info) {
        if (info->props == nullptr) return;
        if (const char* const name = spa_dict_lookup(info->props, PW_KEY_APP_NAME)) {
          static_cast<Client*>(client)->name = name;
        }
      }};
  clients_.erase(id);
  Client& client = clients_[id];
  client.proxy.reset(static_cast<pw_client*>(
      pw_registry_bind(registry_.get(), id, PW_TYPE_INTERFACE_Client, PW_VERSION_CLIENT, 0)));
  if (client.proxy)
    pw_client_add_listener(client.proxy.get(), client.listener.hook(), &kEvents, &client);
}

void Graph::remove(Id id) {
  links_.erase(id);
  client_of_node_.erase(id);
  clients_.erase(id);
}

}  // namespace filterscope::media::pipewire
