#include "Acl.h"

#include <dlfcn.h>

namespace aoe::npu {

Expected<Acl> Acl::load() {
  Acl acl;
  // Which of the last two has what differs between CANN's versions.
  for (const char *name : {"libascendcl.so", "libnnopbase.so", "libopapi.so"}) {
    if (void *library = ::dlopen(name, RTLD_LAZY | RTLD_GLOBAL))
      acl.libraries.push_back(library);
    else if (acl.libraries.empty())
      return makeError("{}. Source CANN's set_env.sh first", ::dlerror());
  }
  return acl;
}

void *Acl::find(const char *name) const {
  for (void *library : libraries)
    if (void *function = ::dlsym(library, name))
      return function;
  return nullptr;
}

std::string Acl::describeLastError() const {
  const char *message =
      llvm::expectedToOptional(evaluate<const char *>("aclGetRecentErrMsg"))
          .value_or(nullptr);
  return message
             ? ": " + llvm::StringRef(message).trim().split('\n').first.str()
             : "";
}

} // namespace aoe::npu
