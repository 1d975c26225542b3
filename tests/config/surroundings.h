// Changes to what a process finds around it. Each is undone at the end of its scope.
#ifndef TESTS_CONFIG_SURROUNDINGS_H
#define TESTS_CONFIG_SURROUNDINGS_H

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

class Variable {
public:
  Variable(const char *name, const std::string &value) : name_(name) {
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable &) = delete;
  Variable &operator=(const Variable &) = delete;
  ~Variable() { unsetenv(name_); }

private:
  const char *name_;
};

// A folder that stands for "/", to hold mock files of /proc and /sys.
class MockRoot {
public:
  MockRoot() { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
  MockRoot(const MockRoot &) = delete;
  MockRoot &operator=(const MockRoot &) = delete;
  ~MockRoot() { std::filesystem::remove_all(path_); }

  const char *path() const { return path_.c_str(); }

  void write(const std::string &name, const std::string &text) const {
    std::filesystem::path file = path_ + "/" + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text << "\n";
  }

  // Puts the process in `group` of a v2 hierarchy that is mounted at /cg.
  void join_v2(const std::string &group) const {
    write("proc/self/cgroup", "0::" + group);
    write("proc/self/mountinfo", "20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
                                 "30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  }

private:
  std::string path_ = testing::TempDir() + "scav-root-XXXXXX";
};

// Expects `condition` in a new run of this program, which inherits what the caller has changed.
#define EXPECT_IN_NEW_PROCESS(condition)                                                           \
  EXPECT_EXIT(_exit((condition) ? 0 : 1), testing::ExitedWithCode(0), "")

#endif
