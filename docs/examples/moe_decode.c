/* Decodes a synthetic Q4_K_M mixture-of-experts stack on the host's own threads, which share each product by parts.
 *
 *     moe_decode [threads [tokens [layers [width [hidden [experts]]]]]]
 *
 * The width and an expert's hidden size are multiples of 256. The tokens are decoded again on one thread, which must
 * give the same bits.
 */
#include "require.h"

#include <math.h>
#include <nkernels/nkernels.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

enum { SLOTS = 2, BLOCK = 256 };

typedef struct {
    nk_matrix_t norm, router, gate, up, down;
} layer_t;

typedef struct {
    size_t threads, tokens, layer_count, width, hidden, experts;
    layer_t *layers;
    pthread_barrier_t barrier;

    /* One token's state and intermediate values. */
    nk_output_t state, normal, logits, ids, weights, codes, scales, gate, up;
} model_t;

typedef struct {
    model_t *model;
    size_t part;
    pthread_t thread;
} worker_t;

static uint32_t next_random(void) {
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U; /* a linear congruential generator, whose high bits are the good ones */
    return state >> 16;
}

static nk_output_t new_matrix(nk_type_t type, size_t rows, size_t columns) {
    const size_t stride = columns * nk_type_bits(type) / 8;
    return (nk_output_t){allocate(rows, stride), type, 0, rows, columns, (ptrdiff_t)stride, 0};
}

static nk_matrix_t view(nk_output_t output) {
    nk_matrix_t input = {.data = output.data, .type = output.type, .row_stride = output.row_stride};
    input.rows = output.rows;
    input.columns = output.columns;
    return input;
}

static nk_matrix_t random_floats(size_t rows, size_t columns, float middle) {
    const nk_output_t matrix = new_matrix(NK_TYPE_F32, rows, columns);
    float *values = matrix.data;
    for (size_t i = 0; i < rows * columns; ++i) values[i] = middle + ((float)next_random() / 65536 - 0.5F) / 8;
    return view(matrix);
}

/* Stands in for a tensor of a GGUF file: random bytes, with small f16 scales so that the state stays finite. */
static nk_matrix_t random_bank(nk_gguf_t type, size_t rows, size_t depth) {
    nk_gguf_info_t info = {.size = sizeof info};
    require(nk_gguf_info(type, &info));
    const nk_output_t raw = new_matrix(NK_TYPE_U8, rows, depth / info.block_elements * info.block_bytes);
    uint8_t *bytes = raw.data;
    for (size_t i = 0; i < rows * raw.columns; ++i) bytes[i] = (uint8_t)(next_random() >> 8);
    const nk_f16_t scales[2] = {0x0800, 0x1380}; /* 2^-13, and 7.5 times that, which centres Q4_K's codes */
    for (size_t block = 0; block < rows * raw.columns; block += info.block_bytes) {
        if (type == NK_GGUF_Q4_K)
            memcpy(bytes + block, scales, sizeof scales);
        else
            memcpy(bytes + block + info.block_bytes - sizeof *scales, scales, sizeof *scales);
    }

    const nk_format_t format = {.size = sizeof format, .encoding = NK_ENCODING_GGUF, .code = type};
    const nk_matrix_t codes = view(raw);
    const nk_encoded_t parts = {.size = sizeof parts, .rows = rows, .format = &format, .codes = &codes};
    nk_matrix_t bank = {&parts, NK_TYPE_F32, NK_STORAGE_ENCODED, rows, depth, 0, 0, 0};

    /* `bank` would serve as it is, but a pack is faster. */
    size_t size = 0;
    require(nk_encoded_pack_size(&bank, &size));
    void *packed = allocate(size, 1);
    require(nk_encoded_pack(&bank, packed, size, NULL));
    require(nk_packed_view(packed, &bank));
    free(bytes);
    return bank;
}

/* Every thread runs this. The first also does the small steps, between barriers. */
static void run_layer(model_t *model, const layer_t *layer, size_t part) {
    const nk_options_t share = {.size = sizeof share, .part = part, .parts = model->threads};
    const nk_matmul_t int8 = {.size = sizeof int8, .precision = NK_PRECISION_INT8};
    const nk_format_t format = {
        .size = sizeof format, .encoding = NK_ENCODING_AFFINE, .code = NK_TYPE_I8, .block = BLOCK};
    const nk_matrix_t state = view(model->state), normal = view(model->normal), logits = view(model->logits);
    const nk_matrix_t ids = view(model->ids), weights = view(model->weights);
    const nk_matrix_t codes = view(model->codes), scales = view(model->scales);
    const nk_matrix_t gate = view(model->gate), up = view(model->up);

    if (part == 0) {
        const nk_options_t renormalize = {.size = sizeof renormalize, .flags = NK_FLAG_RENORMALIZE};
        require(nk_rms_norm(&state, 1, &layer->norm, 1e-6F, &model->normal, NULL));
        require(nk_matmul(&normal, &layer->router, NULL, &model->logits, NULL));
        require(nk_route(&logits, &model->ids, &model->weights, &renormalize));
        require(nk_quantize(&normal, &format, &model->codes, &model->scales, NULL, NULL, NULL));
    }
    pthread_barrier_wait(&model->barrier);

    /* Both products, on all the threads, use the row that was quantized once. */
    const nk_encoded_t parts = {.size = sizeof parts, .rows = 1, .format = &format, .codes = &codes, .scales = &scales};
    const nk_matrix_t x = {&parts, NK_TYPE_F32, NK_STORAGE_ENCODED, 1, model->width, 0, 0, 0};
    require(nk_grouped_matmul(&x, &layer->gate, &ids, NULL, &int8, &model->gate, &share));
    require(nk_grouped_matmul(&x, &layer->up, &ids, NULL, &int8, &model->up, &share));
    pthread_barrier_wait(&model->barrier);

    if (part == 0) require(nk_gated(NK_ACTIVATION_SILU, &gate, &up, &model->gate, NULL));
    pthread_barrier_wait(&model->barrier);

    /* Each slot has its own row now. Their weighted sum is added to the state: the residual connection. */
    nk_options_t residual = share;
    residual.flags = NK_FLAG_ACCUMULATE;
    require(nk_grouped_matmul(&gate, &layer->down, &ids, &weights, &int8, &model->state, &residual));
    pthread_barrier_wait(&model->barrier);
}

/* A token's output is the next one's input. */
static void *work(void *argument) {
    const worker_t *worker = argument;
    model_t *model = worker->model;
    for (size_t step = 0; step < model->tokens * model->layer_count; ++step)
        run_layer(model, &model->layers[step % model->layer_count], worker->part);
    return NULL;
}

/* Decodes from a fixed state, and returns the seconds that it took. */
static double decode(model_t *model) {
    float *state = model->state.data;
    for (size_t i = 0; i < model->width; ++i) state[i] = sinf((float)i);
    worker_t *workers = allocate(model->threads, sizeof *workers);
    require_system(pthread_barrier_init(&model->barrier, NULL, (unsigned)model->threads) == 0, "pthread_barrier_init");
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t part = 0; part < model->threads; ++part) {
        workers[part] = (worker_t){.model = model, .part = part};
        require_system(pthread_create(&workers[part].thread, NULL, work, &workers[part]) == 0, "pthread_create");
    }
    for (size_t part = 0; part < model->threads; ++part) pthread_join(workers[part].thread, NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    pthread_barrier_destroy(&model->barrier);
    free(workers);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

static void build(model_t *model) {
    const size_t width = model->width, hidden = model->hidden, experts = model->experts;
    model->layers = allocate(model->layer_count, sizeof *model->layers);
    for (layer_t *layer = model->layers; layer < model->layers + model->layer_count; ++layer) {
        layer->norm = random_floats(1, width, 1);
        layer->router = random_floats(experts, width, 0);
        layer->gate = random_bank(NK_GGUF_Q4_K, experts * hidden, width);
        layer->up = random_bank(NK_GGUF_Q4_K, experts * hidden, width);
        layer->down = random_bank(NK_GGUF_Q6_K, experts * width, hidden);
    }
    model->state = new_matrix(NK_TYPE_F32, 1, width);
    model->normal = new_matrix(NK_TYPE_F32, 1, width);
    model->logits = new_matrix(NK_TYPE_F32, 1, experts);
    model->ids = new_matrix(NK_TYPE_I32, 1, SLOTS);
    model->weights = new_matrix(NK_TYPE_F32, 1, SLOTS);
    model->codes = new_matrix(NK_TYPE_I8, 1, width);
    model->scales = new_matrix(NK_TYPE_F32, 1, width / BLOCK);
    model->gate = new_matrix(NK_TYPE_F32, SLOTS, hidden);
    model->up = new_matrix(NK_TYPE_F32, SLOTS, hidden);
}

int main(int count, char **arguments) {
    /* The model lives as long as the process. */
    static model_t model = {.threads = 2, .tokens = 16, .layer_count = 2, .width = 512, .hidden = 256, .experts = 8};
    size_t *settings[] = {&model.threads, &model.tokens, &model.layer_count,
                          &model.width,   &model.hidden, &model.experts};
    for (int i = 1; i < count; ++i) {
        const long value = strtol(arguments[i], NULL, 10);
        if (value <= 0 || (size_t)i > sizeof settings / sizeof *settings) {
            fprintf(stderr, "usage: %s [threads [tokens [layers [width [hidden [experts]]]]]]\n", arguments[0]);
            return EXIT_FAILURE;
        }
        *settings[i - 1] = (size_t)value;
    }
    build(&model);
    printf("%zu threads: %.1f tokens/s\n", model.threads, (double)model.tokens / decode(&model));

    float *shared = model.state.data;
    const float *alone = model.state.data = allocate(model.width, sizeof *alone);
    model.threads = 1;
    printf("1 thread: %.1f tokens/s\n", (double)model.tokens / decode(&model));

    size_t wrong = 0;
    for (size_t i = 0; i < model.width; ++i) wrong += !isfinite(alone[i]) || shared[i] != alone[i];
    printf("%zu of %zu values differ\n", wrong, model.width);
    free(shared);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
