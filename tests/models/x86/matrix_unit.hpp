// One thread's AMX unit with palette 1, after the pseudo-code and the exception classes of Intel's manual.
#pragma once

#include <cstddef>
#include <cstdint>

namespace model {

// Thrown where the hardware raises #GP or #UD.
struct Fault {
    const char *reason;
};

// The operand of ldtilecfg.
struct Configuration {
    uint8_t palette;
    uint8_t start_row;
    uint8_t reserved[14];
    uint16_t row_bytes[16];
    uint8_t rows[16];
};

// Named as the instructions are: for bytes, the left operand's signedness and then the right one's.
enum class TileProduct { uu, us, su, ss, bf16 };

class MatrixUnit {
  public:
    static constexpr unsigned tile_count = 8;
    static constexpr unsigned most_rows = 16;
    static constexpr unsigned most_row_bytes = 64;

    [[nodiscard]] bool is_configured() const { return shapes_.palette != 0; }

    void configure(const Configuration &shapes);
    void release();
    void zero(unsigned tile);
    void load(unsigned tile, const std::byte *memory, std::ptrdiff_t stride);
    void store(unsigned tile, std::byte *memory, std::ptrdiff_t stride);
    void multiply_add(TileProduct product, unsigned sums, unsigned left, unsigned right);

    struct alignas(most_row_bytes) Tile {
        uint32_t words[most_rows][most_row_bytes / 4];
    };

  private:
    void check_configured(unsigned tile) const;
    void check_operand(unsigned tile) const;
    unsigned take_start_row(unsigned tile);

    Configuration shapes_{};
    Tile tiles_[tile_count]{}; // zero outside their shapes
};

} // namespace model
