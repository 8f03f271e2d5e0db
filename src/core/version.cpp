#include "levykit/core/version.hpp"

namespace levykit {

const char* version() { return LEVYKIT_VERSION; }

}  // namespace levykit
