// Where each row's elements, norm and sum lie among the panels.
#include "reference/pack.hpp"

#include <algorithm>

namespace reference {
namespace {

// What makes each value of a type the integer that is summed; 0 for a type without sums.
int sum_scale(const Format &format) {
    if (format.type == NK_TYPE_E2M3) return 8;
    if (format.type == NK_TYPE_E2M1) return 2;
    return format.is_float() ? 0 : 1;
}

struct Geometry {
    Format format;
    std::size_t panel_count;
    std::size_t group;
    std::size_t groups;

    Geometry(nk_type_t type, std::size_t capacity, std::size_t depth)
        : format(format_of(type)), panel_count((capacity + panel_rows - 1) / panel_rows),
          group(format.lane_bytes * 8 / format.bits), groups((depth + group - 1) / group) {
        while (panel_rows * row_bytes() % 64 != 0) ++groups;
    }

    [[nodiscard]] std::size_t norm_bytes() const { return format.type == NK_TYPE_U1 ? 0 : sizeof(double); }
    [[nodiscard]] std::size_t sum_bytes() const { return sum_scale(format) == 0 ? 0 : sizeof(std::int32_t); }
    [[nodiscard]] std::size_t row_bytes() const { return groups * format.lane_bytes; }
    [[nodiscard]] std::size_t panel_bytes() const { return panel_rows * (row_bytes() + norm_bytes() + sum_bytes()); }

    // Each field is 16 adjacent items of `width` bytes, and follows fields that take `before` bytes of each row.
    [[nodiscard]] std::size_t item(std::size_t row, std::size_t before, std::size_t width) const {
        return row / panel_rows * panel_bytes() + before * panel_rows + row % panel_rows * width;
    }
    [[nodiscard]] std::size_t lane(std::size_t row, std::size_t index) const {
        return item(row, index * format.lane_bytes, format.lane_bytes);
    }
    [[nodiscard]] std::size_t norm(std::size_t row) const { return item(row, row_bytes(), norm_bytes()); }
    [[nodiscard]] std::size_t sum(std::size_t row) const { return item(row, row_bytes() + norm_bytes(), sum_bytes()); }
};

void store_value(nk_type_t type, std::uint8_t *address, double value) {
    store_code(format_of(type), address, 0, encode(format_of(type), value));
}

} // namespace

std::size_t padded_bytes(nk_type_t type, std::size_t capacity, std::size_t depth) {
    const Geometry geometry(type, capacity, depth);
    return geometry.panel_count * panel_rows * geometry.row_bytes();
}

Bytes panels(const Matrix &source, std::size_t capacity) {
    const Geometry geometry(source.type, capacity, source.columns);
    Bytes bytes(geometry.panel_count * geometry.panel_bytes());
    for (std::size_t row = 0; row < source.rows; ++row) {
        double norm = 0;
        double sum = 0;
        for (std::size_t k = 0; k < source.columns; ++k) {
            std::uint8_t *lane = &bytes[geometry.lane(row, k / geometry.group)];
            store_code(geometry.format, lane, k % geometry.group, source.code(row, k));
            const double value = source.value(row, k);
            norm += value * value;
            sum += value * sum_scale(geometry.format);
        }
        if (geometry.norm_bytes() != 0) store_value(NK_TYPE_F64, &bytes[geometry.norm(row)], norm);
        if (geometry.sum_bytes() != 0) store_value(NK_TYPE_I32, &bytes[geometry.sum(row)], sum);
    }
    return bytes;
}

std::vector<std::size_t> panel_owners(nk_type_t type, std::size_t capacity, std::size_t depth) {
    const Geometry geometry(type, capacity, depth);
    std::vector<std::size_t> owners(geometry.panel_count * geometry.panel_bytes());
    for (std::size_t row = 0; row < geometry.panel_count * panel_rows; ++row) {
        for (std::size_t index = 0; index < geometry.groups; ++index)
            std::fill_n(owners.data() + geometry.lane(row, index), geometry.format.lane_bytes, row);
        std::fill_n(owners.data() + geometry.norm(row), geometry.norm_bytes(), row);
        std::fill_n(owners.data() + geometry.sum(row), geometry.sum_bytes(), row);
    }
    return owners;
}

} // namespace reference
