#pragma once

#include <string_view>

#include "service/api/service.h"
#include "service/http/http_server.h"

namespace jerboa {

// The map viewer: its page at "/", and its files and calls below "/viewer/". The calls need an
// admin's rights and change nothing. `address` is the HOST:PORT of the HTTP port as the operator
// wrote it. `service` must outlive the routes.
HttpRoutes ViewerRoutes(Service& service, std::string_view address);

}  // namespace jerboa
