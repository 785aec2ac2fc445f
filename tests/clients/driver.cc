// The C++ client, by the lines that scenario_test.py describes.

#include <iostream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "client/client.h"

namespace jerboa {
namespace {

template <class Message>
Message Decode(const std::string& hex) {
  Message message;
  message.ParseFromString(absl::HexStringToBytes(hex));
  return message;
}

// False if the client fails to do as it is told.
bool Obey(const std::vector<std::string>& words, Client& client, InstanceName& instance) {
  const std::string& verb = words[0];
  if (verb == "ask") {
    AskOptions options;
    if (words[1] != "0") options.npc = std::stoull(words[1]);
    std::cout << client.Ask(Decode<v1::Query>(words[2]), options);
  }
  if (verb == "cancel") client.Cancel(std::stoull(words[1]));
  if (verb == "pending") std::cout << client.IsPending(std::stoull(words[1]));
  if (verb == "crowd") client.SetCrowd(Decode<v1::Crowd>(words[1]));
  if (verb == "flush") client.Flush();
  if (verb == "wait") return client.Wait(std::chrono::minutes(1));
  if (verb == "collect") {
    for (const Reply& reply : client.Collect()) {
      std::cout << reply.ticket << ':' << reply.npc.value_or(0) << ':'
                << reply.answer.status().raw_code() << ':'
                << absl::BytesToHexString(reply.answer.value_or(v1::Answer()).SerializeAsString())
                << ' ';
    }
  }
  if (verb == "new") client.SetInstance(instance = {words[1], words[2]}, {});
  if (verb == "add") return client.UpdateInstance(instance, {}, {Decode<v1::Patch>(words[1])}).ok();
  if (verb == "remove") return client.UpdateInstance(instance, {words[1]}, {}).ok();
  if (verb == "delete") return client.DeleteInstance(instance).ok();
  if (verb == "status") std::cout << client.InstanceStatus(instance).raw_code();
  return true;
}

int Drive(const std::vector<std::string>& arguments) {
  ClientOptions options{.address = arguments.at(1), .token = arguments.at(3)};
  options.deadline = std::chrono::milliseconds(std::stoi(arguments.at(2)));
  if (!arguments.at(4).empty())
    options.tls = {.root_certificates = ReadFile(arguments[4], 1 << 20).value()};
  const std::unique_ptr<Client> client = Client::Connect(options).value();
  InstanceName instance;
  for (std::string line; std::getline(std::cin, line); std::cout << '\n') {
    if (!Obey(absl::StrSplit(line, ' '), *client, instance)) return 1;
  }
  return 0;
}

}  // namespace
}  // namespace jerboa

int main(int count, char** arguments) { return jerboa::Drive({arguments, arguments + count}); }
