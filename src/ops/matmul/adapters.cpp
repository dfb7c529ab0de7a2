#include "ops/matmul/adapters.hpp"

#include "base/array.hpp"
#include "contract/rows.hpp"
#include "ops/dots/writer.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>

namespace nk::matmul {
namespace {

// The driver converts f64 on the way.
dots::Product product_of(const KernelTable &table, const Matrix &left, const Matrix &right) {
    return {table, *table.product(NK_TYPE_F32, right.type == NK_TYPE_F64 ? NK_TYPE_F32 : right.type, NK_TYPE_F32, 0),
            left, right};
}

} // namespace

AdapterPlan::AdapterPlan(const KernelTable &table, const Layer &layer, size_t rows) : block_rows(rows) {
    if (layer.adapters.empty()) return;
    size_t driver_bytes = 0;
    for (const Adapter &adapter : layer.adapters) {
        rank = larger(rank, adapter.down.rows);
        for (const Matrix *right : {&adapter.down, &adapter.up}) {
            const Matrix left{{}, NK_TYPE_F32, rows, right->columns};
            driver_bytes = larger(driver_bytes, dots::Plan(product_of(table, left, *right), rows, 0).scratch_bytes);
        }
    }
    ScratchLayout scratch;
    scratch.add(driver_bytes);
    order = scratch.add(rows * sizeof(int64_t));
    places = scratch.add(rows * sizeof(int64_t));
    projected = scratch.add(rows * rank * sizeof(float));
    updates = scratch.add(rows * max_strip_columns * sizeof(float));
    scratch_bytes = scratch.bytes();
}

Adapters::Adapters(const KernelTable &table, const Layer &layer, const AdapterPlan &plan, Byte *scratch, Worker &worker)
    : table_(table), layer_(layer), plan_(plan), scratch_(scratch), worker_(worker),
      order_(reinterpret_cast<int64_t *>(scratch + plan.order)),
      places_(reinterpret_cast<int64_t *>(scratch + plan.places)),
      projected_(plain_rows(scratch + plan.projected, plan.rank * sizeof(float), NK_TYPE_F32)),
      updates_(plain_rows(scratch + plan.updates, max_strip_columns * sizeof(float), NK_TYPE_F32)) {}

int32_t Adapters::id_of(int64_t row) const {
    return layer_.adapter_ids != nullptr ? entry_of(layer_.adapter_ids, static_cast<size_t>(row)) : 0;
}

// Calls visit(adapter, places) for each adapter that the block uses.
template <class Visit>
void Adapters::for_adapters(const Visit &visit) const {
    for (Range places; places.end < count_;) {
        const int32_t id = id_of(order_[places.end]);
        const int64_t *end =
            std::partition_point(order_ + places.end, order_ + count_, [&](int64_t row) { return id_of(row) == id; });
        places = {places.end, static_cast<size_t>(end - order_)};
        visit(layer_.adapters[static_cast<size_t>(id)], places);
    }
}

void Adapters::multiply(const Matrix &left, const Matrix &right, Grid target) const {
    const dots::Product product = product_of(table_, left, right);
    const dots::Plan plan(product, plan_.block_rows, 0);
    const Output output{target, NK_TYPE_F32, left.rows, right.rows};
    dots::Writer writer(product, output, false, 0);
    dots::Driver(product, plan, scratch_, worker_).multiply({0, left.rows}, {0, right.rows}, writer);
}

void Adapters::open_rows(Range rows) {
    if (layer_.adapters.empty()) return;
    count_ = 0;
    for (size_t row = rows.begin; row < rows.end; ++row)
        if (id_of(static_cast<int64_t>(row)) >= 0) order_[count_++] = static_cast<int64_t>(row);
    std::sort(order_, order_ + count_, [&](int64_t a, int64_t b) {
        return std::pair{id_of(a), a} < std::pair{id_of(b), b};
    });
    std::fill_n(places_, rows.size(), -1);
    for (size_t place = 0; place < count_; ++place)
        places_[static_cast<size_t>(order_[place]) - rows.begin] = static_cast<int64_t>(place);
    for_adapters([&](const Adapter &adapter, Range places) {
        const auto first = static_cast<size_t>(order_[places.begin]);
        const bool are_adjacent = static_cast<size_t>(order_[places.end - 1]) - first + 1 == places.size();
        multiply(are_adjacent ? layer_.x.rows_from(first, places.size())
                              : layer_.x.gather(order_ + places.begin, places.size()),
                 adapter.down, projected_.at(places.begin, 0));
        for (size_t place = places.begin; place < places.end; ++place) {
            Byte *const row = projected_.at(place, 0).data;
            table_.rows->multiply(row, adapter.down.rows, adapter.scale, row);
        }
    });
}

void Adapters::open_columns(Range columns) {
    for_adapters([&](const Adapter &adapter, Range places) {
        multiply({projected_.at(places.begin, 0).read_only(), NK_TYPE_F32, places.size(), adapter.up.columns},
                 adapter.up.rows_from(columns.begin, columns.size()), updates_.at(places.begin, 0));
    });
}

const Byte *Adapters::updates(size_t row) const {
    return count_ != 0 && places_[row] >= 0 ? updates_.at(static_cast<size_t>(places_[row]), 0).data : nullptr;
}

} // namespace nk::matmul
