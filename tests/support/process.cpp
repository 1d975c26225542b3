#include "tests/support/process.h"

#include <fstream>
#include <stdexcept>
#include <string>

namespace {

size_t status_field(const std::string &name) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.rfind(name, 0) == 0) return std::stoul(line.substr(name.size()));
  throw std::runtime_error("/proc/self/status lacks " + name);
}

} // namespace

size_t resident_bytes() { return status_field("VmRSS:") * 1024; }

size_t mapped_file_bytes() { return status_field("RssFile:") * 1024; }

size_t peak_resident_bytes() { return status_field("VmHWM:") * 1024; }

void reset_peak_resident_bytes() { std::ofstream("/proc/self/clear_refs") << "5"; }

size_t process_threads() { return status_field("Threads:"); }

bool thread_is_asleep(pid_t id) {
  std::ifstream status("/proc/self/task/" + std::to_string(id) + "/status");
  for (std::string line; std::getline(status, line);)
    if (line.rfind("State:", 0) == 0) return line.find("sleeping") != std::string::npos;
  return true;
}
