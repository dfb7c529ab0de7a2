// crowded/  a pool of eight threads that all have the same core, against one thread on that core
//
// This is what a container gets that sizes its pool by the host's cores. Threads that spun while they waited would
// keep the core from the one that has the work.
#include "attender.hpp"
#include "families.hpp"
#include "product.hpp"

#include <sched.h>
#include <system_error>

namespace bench {
namespace {

constexpr size_t crowd = 8;

/// While it lasts, the calling thread and those that it starts stay on the core that it is on.
class OneCore {
  public:
    OneCore() {
        cpu_set_t core{};
        CPU_SET(sched_getcpu(), &core);
        if (sched_getaffinity(0, sizeof usual_, &usual_) != 0 || sched_setaffinity(0, sizeof core, &core) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot keep to one core");
    }
    ~OneCore() { sched_setaffinity(0, sizeof usual_, &usual_); }
    OneCore(const OneCore &) = delete;
    OneCore &operator=(const OneCore &) = delete;

  private:
    cpu_set_t usual_{};
};

void against_one_thread(Session &session, const std::string &name,
                        const std::function<Contender(const nk_options_t &)> &call_with) {
    const OneCore one_core;
    nk_pool_t *pool = nullptr; // not the session's, which would keep its threads on that core
    check(nk_pool_create(crowd, &pool));
    const std::shared_ptr<nk_pool_t> owner(pool, nk_pool_destroy);
    nk_options_t options = session.options(1);
    const Rival alone{"one thread", call_with(options)};
    options.executor = nk_pool_executor(pool);
    Contender ours = call_with(options);
    ours.cool_down = 0.001; // idle workers stay awake for 0.3 ms
    session.run({.name = name, .ours = ours, .rival = alone});
}

void dots(Session &session, const Shape &shape) {
    const Kernel kernel = kernel_named("f32.f32.f32");
    const std::string name = case_name("crowded", "dots-f32", shape.name(), crowd);
    if (!session.wants(name)) return;
    const Operands operands(kernel, shape, session.settings());
    Product product(operands, Product::Right::packed);
    against_one_thread(session, name, [&](const nk_options_t &options) { return product.contender(options); });
}

void attention(Session &session, size_t queries, size_t keys) {
    const Settings &settings = session.settings();
    Attender attender(NK_TYPE_BF16, AttentionShape::batch(usual_heads(settings), 1, sized_length(settings, queries),
                                                          sized_length(settings, keys)));
    const std::string name = case_name("crowded", "attention-bf16", attender.shape.name(), crowd);
    if (!session.wants(name)) return;
    against_one_thread(session, name, [&](const nk_options_t &options) { return attender.packed(options); });
}

} // namespace

void bench_crowded(Session &session) {
    for (const Shape &shape : {weights_by(1), weights_by(64), cached_shape, Shape{77, 1001, 333}})
        dots(session, shape.sized_for(session.settings()));
    attention(session, 512, 512);
    attention(session, 1, 8192);
}

} // namespace bench
