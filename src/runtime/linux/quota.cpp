#include "runtime/linux/quota.hpp"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace nk::system {
namespace {

// The first two numbers of a file. What is missing or no number, such as "max", is 0.
struct Numbers {
    long first = 0;
    long second = 0;
};

Numbers read_numbers(const char *mount, const char *controller, const char *group, const char *name) {
    char path[2 * PATH_MAX];
    std::snprintf(path, sizeof path, "%s%s%s/%s", mount, controller, group, name);
    FILE *file = std::fopen(path, "re");
    if (file == nullptr) return {};
    char text[64] = {};
    Numbers numbers;
    if (std::fgets(text, sizeof text, file) != nullptr) {
        char *rest = nullptr;
        numbers.first = std::strtol(text, &rest, 10);
        numbers.second = std::strtol(rest, nullptr, 10);
    }
    std::fclose(file);
    return numbers;
}

size_t quota_of_group(const char *mount, const char *group, bool unified) {
    const auto [time, period] = unified ? read_numbers(mount, "", group, "cpu.max")
                                        : Numbers{read_numbers(mount, "/cpu", group, "cpu.cfs_quota_us").first,
                                                  read_numbers(mount, "/cpu", group, "cpu.cfs_period_us").first};
    return time > 0 && period > 0 ? divide_up(static_cast<size_t>(time), static_cast<size_t>(period)) : SIZE_MAX;
}

bool lists_cpu(char *controllers) {
    while (const char *name = strsep(&controllers, ","))
        if (std::strcmp(name, "cpu") == 0) return true;
    return false;
}

} // namespace

size_t cpu_quota(const char *membership, const char *mount) {
    FILE *file = std::fopen(membership, "re");
    if (file == nullptr) return SIZE_MAX;
    size_t quota = SIZE_MAX;
    char line[PATH_MAX];
    while (std::fgets(line, sizeof line, file) != nullptr) { // "id:controllers:/group"
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group == nullptr) continue;
        const bool unified = *controllers == '\0';
        if (!unified && !lists_cpu(controllers)) continue;
        // A container may see its own group as the mount's root, which the walk reaches last.
        for (;;) {
            quota = smaller(quota, quota_of_group(mount, group, unified));
            char *slash = std::strrchr(group, '/');
            if (slash == nullptr) break;
            *slash = '\0';
        }
    }
    std::fclose(file);
    return quota;
}

} // namespace nk::system
