// Lends ggml's threads to the library, as an executor.
//
// ggml calls the plug-in on all its threads for each node. The first thread makes the library's calls, while the others
// wait at ggml's barrier for tasks. They learn what to do from the node's `extra`, which the CPU backend does not use.
#pragma once

#include "host.hpp"

#include <nkernels/options.h>

namespace nk::plugin {

class Team {
  public:
    Team(const ggml_compute_params &thread, ggml_tensor &node) : thread_(thread), node_(node) {}

    // Has the first thread run lead(options), and returns on every thread what that returned.
    template <class Lead>
    bool run(const Lead &lead) {
        if (thread_.ith != 0) return follow();
        const nk_executor_t executor{share_out, this, static_cast<size_t>(thread_.nth)};
        nk_options_t options{};
        options.size = sizeof options;
        options.executor = &executor;
        const bool succeeded = lead(options);
        if (!succeeded) share_out(this, 0, nullptr, nullptr);
        node_.extra = nullptr;
        if (succeeded) meet();
        return succeeded;
    }

  private:
    // Without a task, this tells the other threads that the lead has failed.
    struct Tasks {
        size_t count;
        nk_task_t task;
        void *context;
    };

    void meet() const {
        if (thread_.nth > 1) host.barrier(thread_.threadpool);
    }

    void work_on(const Tasks &tasks) const {
        for (auto index = static_cast<size_t>(thread_.ith); index < tasks.count;
             index += static_cast<size_t>(thread_.nth))
            tasks.task(tasks.context, index);
        meet();
    }

    static void share_out(void *self, size_t count, nk_task_t task, void *context) {
        Team &team = *static_cast<Team *>(self);
        team.tasks_ = {count, task, context};
        team.node_.extra = &team.tasks_;
        team.meet();
        team.work_on(team.tasks_);
    }

    [[nodiscard]] bool follow() const {
        for (meet(); node_.extra != nullptr; meet()) {
            const Tasks tasks = *static_cast<const Tasks *>(node_.extra);
            work_on(tasks);
            if (tasks.task == nullptr) return false;
        }
        return true;
    }

    const ggml_compute_params &thread_;
    ggml_tensor &node_;
    Tasks tasks_{};
};

} // namespace nk::plugin
