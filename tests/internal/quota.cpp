// The container's CPU quota, read from made-up control groups.
#include "runtime/linux/quota.hpp"
#include "support/catch.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace {

class Groups {
  public:
    explicit Groups(const char *membership) {
        std::string pattern = std::filesystem::temp_directory_path() / "nkernels-XXXXXX";
        root_ = mkdtemp(pattern.data());
        write("membership", membership);
    }
    ~Groups() { std::filesystem::remove_all(root_); }
    Groups(const Groups &) = delete;
    Groups &operator=(const Groups &) = delete;

    void write(const char *name, const char *text) const {
        std::filesystem::create_directories((root_ / name).parent_path());
        std::ofstream(root_ / name) << text;
    }
    [[nodiscard]] size_t quota() const { return nk::system::cpu_quota((root_ / "membership").c_str(), root_.c_str()); }

  private:
    std::filesystem::path root_;
};

} // namespace

TEST_CASE("A version 2 quota is the tightest on the way to the root, rounded up") {
    const Groups groups("0::/pod/container\n");
    groups.write("pod/container/cpu.max", "max 100000\n");
    CHECK(groups.quota() == SIZE_MAX);
    groups.write("cpu.max", "6400000 100000\n");
    CHECK(groups.quota() == 64);
    groups.write("pod/cpu.max", "200000 100000\n");
    CHECK(groups.quota() == 2);
    groups.write("pod/container/cpu.max", "5000 100000\n");
    CHECK(groups.quota() == 1);
}

TEST_CASE("A version 1 quota is found under the cpu controller, even where the group is mounted as the root") {
    const Groups groups("5:cpuset:/other\n4:cpu,cpuacct:/docker/id\n");
    groups.write("cpu/other/cpu.cfs_quota_us", "100000\n");
    groups.write("cpu/other/cpu.cfs_period_us", "100000\n");
    groups.write("cpu/cpu.cfs_quota_us", "-1\n");
    groups.write("cpu/cpu.cfs_period_us", "100000\n");
    CHECK(groups.quota() == SIZE_MAX);
    groups.write("cpu/cpu.cfs_quota_us", "250000\n");
    CHECK(groups.quota() == 3);
}

TEST_CASE("Missing or malformed control groups are no quota") {
    CHECK(nk::system::cpu_quota("/nonexistent", "/nonexistent") == SIZE_MAX);
    const Groups groups("nonsense\n0::/\n");
    groups.write("cpu.max", "100000 0\n");
    CHECK(groups.quota() == SIZE_MAX);
}
