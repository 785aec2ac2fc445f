#include "cli/serve_flags.h"

namespace jerboa {
namespace {

void DefineSecurityFlags(Command& command, ServerOptions& options) {
  const auto file = [&](const char* name, std::string& value, const char* help) {
    command.Add(name, value, help).Label("FILE").Group("Security");
  };
  file("--tls-cert", options.rpc.tls_cert, "Serve TLS with this PEM certificate chain");
  file("--tls-key", options.rpc.tls_key, "The certificate's PEM private key");
  file("--tls-client-ca", options.rpc.tls_client_ca,
       "Demand a client certificate signed by this PEM authority");
  file("--admin-token-file", options.service.admin_token_file,
       "Holds the bearer token for the admin calls");
  file("--token-file", options.service.token_file, "Holds the bearer token for all other calls");
}

void DefineLimitFlags(Command& command, ServeFlags& flags) {
  ServiceOptions& service = flags.options.service;
  const auto count = [&](const char* name, auto& value, const char* help) {
    command.Add(name, value, help).Range(1, 1e9).Group("Limits");
  };
  const auto message = [&](const char* name, uint64_t& value, const char* help) {
    command.AddBytes(name, value, help).Range(1, 1 << 30).Group("Limits");
  };
  count("--max-queue", service.max_queue, "Calls and batches that may wait for a worker");
  count("--max-batch", service.max_batch, "Queries in one batch");
  count("--max-streams", service.max_streams, "Open streams");
  message("--max-request-bytes", service.max_request_bytes, "One query or batch");
  message("--max-reply-bytes", service.max_reply_bytes, "One reply");
  count("--max-maps", service.catalog.max_maps, "Maps");
  count("--max-cells", service.catalog.limits.max_cells, "Cells of one map");
  message("--max-file-bytes", flags.max_file_bytes, "One map file");
  count("--max-instances", service.instances.max_instances, "Instances");
  count("--max-patches", service.instances.max_patches, "Patches of one instance");
  message("--max-instance-bytes", service.instances.max_instance_bytes, "Memory of one instance");

  const auto memory = [&](const char* name, uint64_t& value, const char* help) {
    command.AddBytes(name, value, help).Group("Memory");
  };
  memory("--max-memory", service.max_memory_bytes,
         "Loads and patches that would pass it are refused; 0 for 80% of the machine's or "
         "container's");
  memory("--map-memory", service.catalog.max_map_bytes, "All maps, less their indexes");
  memory("--index-memory", service.catalog.max_index_bytes, "All route indexes");
  memory("--instance-memory", service.instances.max_total_bytes, "All instances");
  memory("--workspace-memory", service.max_workspace_bytes, "One search");
  memory("--buffer-memory", service.max_buffer_bytes, "All requests and replies on their way");
  memory("--path-cache", service.path_cache_bytes, "Slow paths and routes; 0 turns it off");
  memory("--flow-cache", service.flow_cache_bytes, "Flow fields; 0 turns it off");
}

}  // namespace

void DefineServeFlags(Command& command, ServeFlags& flags) {
  ServerOptions& options = flags.options;
  ServiceOptions& service = options.service;
  service.catalog.folder = "maps";
  command.Add("--maps", service.catalog.folder, "The folder of maps to serve and to watch")
      .Label("DIR");
  command
      .Add("--assets", service.catalog.assets,
           "Another folder whose files, such as tilesets, maps may refer to. Repeatable")
      .Label("DIR");
  command.Add("--strict", service.catalog.strict, "Serve no version of a map that has a warning");
  command
      .Add("--listen", options.listen, "Where to serve gRPC; port 0 takes a free one. Or unix:PATH")
      .Label("HOST:PORT");
  command.Add("--http", options.http, "Where to serve the viewer and /metrics; off by default")
      .Label("HOST:PORT");
  command
      .Add("--workers", service.workers,
           "Threads that search; 0 for one on each core that it may use")
      .Range(0, 1024);
  command.Add("--io-threads", options.rpc.io_threads, "Threads for gRPC; 0 for one to 4 workers")
      .Range(0, 256);
  command.Add("--index", flags.index, "When to build each map's route index")
      .OneOf({"background", "eager", "off"});
  command.Add("--index-seconds", flags.index_seconds, "Processor time allowed for one index")
      .Range(0, 1e6);
  command
      .Add("--index-cache", service.catalog.index_cache,
           "A folder that keeps built indexes for restarts and other replicas; off by default")
      .Label("DIR");
  command
      .Add("--instance-idle-seconds", service.instance_idle_seconds,
           "Delete an instance that is unused for this long; 0 for never")
      .Range(0, 1e9);
  command.Add("--drain-seconds", options.rpc.drain_seconds, "Time that calls get after SIGTERM")
      .Range(0, 3600);
  command.Add("--log-level", flags.log_level, "The least that is logged")
      .OneOf({"info", "warning", "error", "off"});
  command.Add("--slow-query-ms", service.slow_query_ms, "Log queries this slow; 0 for none")
      .Range(0, 1e9);
  DefineSecurityFlags(command, options);
  DefineLimitFlags(command, flags);
  command.AllowEnvironmentAndFile();
}

}  // namespace jerboa
