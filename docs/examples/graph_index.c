/* A small graph index on the scorer: the hierarchical navigable small world (HNSW) of Malkov and Yashunin.
 *
 * Layer 0 links every row to some near ones. Each layer above holds the first sixteenth of the rows of the one below,
 * so the rows should come in no particular order. A search walks down from row 0, always towards the query.
 *
 * The program indexes made-up points, and checks its answers against nk_search.
 */
#include "require.h"

#include <nkernels/nkernels.h>

enum { LINKS = 32, THINNING = 16, MOST_LAYERS = 8, BUILD_BREADTH = 64, MOST_BREADTH = 512, K = 10 };

typedef struct {
    int32_t count, rows[LINKS];
} links_t;

typedef struct {
    float distance;
    int32_t row, is_expanded;
} entry_t;

/* The nearest rows met so far, the nearest first. */
typedef struct {
    int count, breadth;
    entry_t entries[MOST_BREADTH + 1];
} beam_t;

typedef struct {
    nk_scorer_t scorer;
    const float *vectors;
    size_t depth;
    int layers;
    size_t layer_rows[MOST_LAYERS];
    links_t *links[MOST_LAYERS];
    uint32_t *visits, walk; /* for each row, the number of the latest walk that met it */
} graph_t;

static const float *vector_of(const graph_t *graph, int32_t row) { return graph->vectors + (size_t)row * graph->depth; }

/* Scores some rows in one call, and puts them in the beam. Returns the first place that changed, if any did. */
static int offer(const graph_t *graph, const float *query, const int64_t *rows, size_t count, beam_t *beam) {
    float distances[LINKS + 1];
    require(nk_score_rows(&graph->scorer, query, rows, count, distances));
    int first = beam->count;
    for (size_t i = 0; i < count; ++i) {
        int place = beam->count;
        for (; place > 0 && distances[i] < beam->entries[place - 1].distance; --place)
            beam->entries[place] = beam->entries[place - 1];
        beam->entries[place] = (entry_t){distances[i], (int32_t)rows[i], 0};
        if (beam->count < beam->breadth) ++beam->count;
        if (place < first) first = place;
    }
    return first;
}

/* Follows the links of the nearest row in the beam that has not been expanded, until there is none. */
static void walk(graph_t *graph, int layer, const float *query, beam_t *beam) {
    ++graph->walk;
    for (int place = 0; place < beam->count; ++place) {
        beam->entries[place].is_expanded = 0;
        graph->visits[beam->entries[place].row] = graph->walk;
    }
    for (int place = 0; place < beam->count; ++place) {
        if (beam->entries[place].is_expanded) continue;
        beam->entries[place].is_expanded = 1;
        const links_t *links = &graph->links[layer][beam->entries[place].row];
        int64_t fresh[LINKS];
        size_t count = 0;
        for (int link = 0; link < links->count; ++link) {
            fresh[count] = links->rows[link];
            count += graph->visits[links->rows[link]] != graph->walk;
            graph->visits[links->rows[link]] = graph->walk;
        }
        const int changed = offer(graph, query, fresh, count, beam);
        if (changed <= place) place = changed - 1;
    }
}

static void start(const graph_t *graph, const float *query, beam_t *beam) {
    const int64_t first_row = 0;
    beam->count = 0;
    beam->breadth = 1;
    offer(graph, query, &first_row, 1, beam);
}

/* Links to each row of the beam unless one that is already linked is nearer to it, so that links go all ways. */
static void choose_links(const graph_t *graph, const beam_t *beam, links_t *links) {
    links->count = 0;
    for (const entry_t *entry = beam->entries; entry < beam->entries + beam->count && links->count < LINKS; ++entry) {
        float between = entry->distance;
        for (int link = 0; link < links->count && between >= entry->distance; ++link)
            require(nk_score_pair(&graph->scorer, vector_of(graph, entry->row), vector_of(graph, links->rows[link]),
                                  &between));
        if (between >= entry->distance) links->rows[links->count++] = entry->row;
    }
}

static void link_back(graph_t *graph, int layer, int32_t from, int32_t to) {
    links_t *links = &graph->links[layer][from];
    if (links->count < LINKS) {
        links->rows[links->count++] = to;
        return;
    }
    int64_t rows[LINKS + 1] = {to};
    for (int link = 0; link < LINKS; ++link) rows[link + 1] = links->rows[link];
    beam_t beam = {.breadth = LINKS + 1};
    offer(graph, vector_of(graph, from), rows, LINKS + 1, &beam);
    choose_links(graph, &beam, links);
}

/* The graph borrows `vectors`, which are [rows, depth], with from 1 to 2^31 - 1 rows. */
graph_t *graph_build(const float *vectors, size_t rows, size_t depth) {
    graph_t *graph = allocate(1, sizeof *graph);
    *graph = (graph_t){.vectors = vectors, .depth = depth, .visits = allocate(rows, sizeof *graph->visits)};
    const ptrdiff_t stride = (ptrdiff_t)(depth * sizeof *vectors);
    const nk_matrix_t matrix = {
        .data = vectors, .type = NK_TYPE_F32, .rows = rows, .columns = depth, .row_stride = stride};
    require(nk_scorer_init(NK_METRIC_SQUARED_EUCLIDEAN, NK_TYPE_F32, &matrix, NK_TYPE_F32, &graph->scorer, NULL));
    for (size_t count = rows; count > 0; count /= THINNING, ++graph->layers) {
        graph->layer_rows[graph->layers] = count;
        graph->links[graph->layers] = allocate(count, sizeof(links_t));
    }
    beam_t beam;
    for (int32_t row = 1; (size_t)row < rows; ++row) {
        start(graph, vector_of(graph, row), &beam);
        for (int layer = graph->layers - 1; layer >= 0; --layer) {
            const int is_in_layer = (size_t)row < graph->layer_rows[layer];
            if (is_in_layer) beam.breadth = BUILD_BREADTH;
            walk(graph, layer, vector_of(graph, row), &beam);
            if (!is_in_layer) continue;
            links_t *links = &graph->links[layer][row];
            choose_links(graph, &beam, links);
            for (int link = 0; link < links->count; ++link) link_back(graph, layer, links->rows[link], row);
        }
    }
    return graph;
}

/* Writes K ids for each query. A greater breadth, from K to MOST_BREADTH, takes longer and misses fewer rows. */
void graph_search(graph_t *graph, const float *queries, size_t count, int breadth, int64_t *ids) {
    beam_t beam;
    for (const float *query = queries; count > 0; --count, query += graph->depth) {
        start(graph, query, &beam);
        for (int layer = graph->layers - 1; layer >= 0; --layer) {
            if (layer == 0) beam.breadth = breadth;
            walk(graph, layer, query, &beam);
        }
        for (int place = 0; place < K; ++place) *ids++ = place < beam.count ? beam.entries[place].row : -1;
    }
}

void graph_free(graph_t *graph) {
    for (int layer = 0; layer < graph->layers; ++layer) free(graph->links[layer]);
    free(graph->visits);
    free(graph);
}

int main(void) {
    enum { ROWS = 3000, QUERIES = 100, DEPTH = 16 };
    static float points[(ROWS + QUERIES) * DEPTH], distances[QUERIES][K];
    static int64_t exact[QUERIES][K], found[QUERIES][K];
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof points / sizeof *points; ++i) {
        state = state * 1664525 + 1013904223;
        points[i] = (float)(state >> 8) / (1 << 24);
    }
    const nk_matrix_t vectors = {points, NK_TYPE_F32, NK_STORAGE_STRIDED, ROWS, DEPTH, sizeof(float[DEPTH]), 0, 0};
    nk_matrix_t queries = vectors;
    queries.data = points + (size_t)ROWS * DEPTH;
    queries.rows = QUERIES;
    const nk_search_t search = {.size = sizeof search, .metric = NK_METRIC_SQUARED_EUCLIDEAN};
    const nk_output_t values = {distances, NK_TYPE_F32, 0, QUERIES, K, sizeof *distances, 0};
    const nk_output_t ids = {exact, NK_TYPE_I64, 0, QUERIES, K, sizeof *exact, 0};
    require(nk_search(&queries, &vectors, &search, &values, &ids, NULL));

    graph_t *graph = graph_build(points, ROWS, DEPTH);
    graph_search(graph, queries.data, QUERIES, 64, found[0]);
    graph_free(graph);
    int hits = 0;
    for (int query = 0; query < QUERIES; ++query)
        for (int pair = 0; pair < K * K; ++pair) hits += found[query][pair / K] == exact[query][pair % K];
    printf("found %d of the %d nearest rows\n", hits, QUERIES * K);
    return 100 * hits >= 98 * QUERIES * K ? EXIT_SUCCESS : EXIT_FAILURE;
}
