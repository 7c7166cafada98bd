#include "platform/control_groups.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

// A scratch folder stands for both /proc/self and /sys/fs/cgroup.
class ControlGroupsTest : public testing::Test {
protected:
    void write(const std::string& name, const std::string& contents) const {
        std::filesystem::create_directories((folder / name).parent_path());
        folder.write(name, contents);
    }

    std::string mount(const char* root, const char* point, const char* type, const char* options) const {
        return fmt::format("36 27 0:32 {} {} rw,relatime shared:9 - {} cgroup {}\n", root, (folder / point).string(),
                           type, options);
    }

    std::size_t left() const { return platform::ControlGroups(folder / "").memory_left(); }

    ScratchFolder folder;
};

TEST_F(ControlGroupsTest, TheTightestAncestorCountsAndThePageCacheDoesNot) {
    write("mountinfo", mount("/", "v2", "cgroup2", "rw,nsdelegate"));
    write("cgroup", "0::/slurm.scope/job_7/step_0\n");
    write("v2/slurm.scope/job_7/step_0/memory.max", "max\n");
    write("v2/slurm.scope/job_8/memory.max", "1\n");
    EXPECT_EQ(left(), platform::ControlGroups::unlimited);

    write("v2/slurm.scope/job_7/memory.max", "8000\n");
    write("v2/slurm.scope/job_7/memory.stat", "anon 1000\nfile 6000\nshmem 500\nanon_thp 900\n");
    EXPECT_EQ(left(), 6500U);
    write("v2/slurm.scope/memory.high", "90000\n");
    write("v2/slurm.scope/memory.stat", "anon 88000\n");
    EXPECT_EQ(left(), 2000U);
    write("v2/slurm.scope/memory.stat", "anon 91000\n");
    EXPECT_EQ(left(), 0U);
}

TEST_F(ControlGroupsTest, VersionOneHasItsOwnTreeAndFiles) {
    write("mountinfo", mount("/", "cpu", "cgroup", "rw,cpu") + mount("/", "memory", "cgroup", "rw,memory") +
                           mount("/", "unified", "cgroup2", "rw"));
    write("cgroup", "5:cpu:/other\n4:memory:/slurm/job_7/task_0\n0::/\n");
    write("memory/slurm/job_7/task_0/memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(left(), platform::ControlGroups::unlimited);
    write("memory/slurm/job_7/memory.limit_in_bytes", "8000\n");
    write("memory/slurm/job_7/memory.stat",
          "cache 0\nrss 10\nshmem 5\ntotal_cache 6000\ntotal_rss 1000\ntotal_shmem 500\n");
    EXPECT_EQ(left(), 6500U);
}

TEST_F(ControlGroupsTest, AContainerMountsOnlyItsOwnPartOfTheTree) {
    write("mountinfo", mount("/docker/ab12", "memory", "cgroup", "rw,memory"));
    write("memory/memory.limit_in_bytes", "8000\n");
    write("memory/worker/memory.limit_in_bytes", "3000\n");
    write("cgroup", "4:memory:/docker/ab12\n");
    EXPECT_EQ(left(), 8000U);
    write("cgroup", "4:memory:/docker/ab12/worker\n");
    EXPECT_EQ(left(), 3000U);
}

}  // namespace
}  // namespace warpglass
