// A user's Go program, built against the installed library with cgo: it packs, searches, reads an error and
// decodes from a managed KV cache.
package main

/*
#cgo pkg-config: nkernels
#cgo static pkg-config: --static
#include <nkernels/nkernels.h>
#include <stdlib.h>
*/
import "C"

import (
	"fmt"
	"os"
	"unsafe"
)

const depth, k, messageBytes = 2, 2, 256

// Descriptors point to C's memory, because cgo refuses a Go pointer that is stored behind another.
func inC[T any](values ...T) []T {
	memory := C.calloc(C.size_t(len(values)), C.size_t(unsafe.Sizeof(values[0])))
	copied := unsafe.Slice((*T)(memory), len(values))
	copy(copied, values)
	return copied
}

func free[T any](values []T) { C.free(unsafe.Pointer(&values[0])) }

func matrix(values []float32) *C.nk_matrix_t {
	return &C.nk_matrix_t{data: unsafe.Pointer(&values[0]), _type: C.NK_TYPE_F32,
		rows: C.size_t(len(values) / depth), columns: depth, row_stride: depth * C.sizeof_float}
}

func outputRow[T any](values []T, element C.nk_type_t) *C.nk_output_t {
	return &C.nk_output_t{data: unsafe.Pointer(&values[0]), _type: element, rows: 1, columns: C.size_t(len(values))}
}

// A goroutine may change threads between two calls, so the message comes through the options, not nk_last_error.
func call(function func(*C.nk_options_t) C.nk_status_t) error {
	message := inC(make([]C.char, messageBytes)...)
	defer free(message)
	status := function(&C.nk_options_t{size: C.sizeof_nk_options_t, error: &message[0], error_size: messageBytes})
	if status == C.NK_SUCCESS {
		return nil
	}
	return fmt.Errorf("%s: %s", C.GoString(C.nk_status_name(status)), C.GoString(&message[0]))
}

func must(function func(*C.nk_options_t) C.nk_status_t) {
	if err := call(function); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Decodes 100 tokens with a window of two, in two pages. The keys are equal, so the result is the last values' mean.
func decode() []float32 {
	pool := C.nk_kv_pool_t{size: C.sizeof_nk_kv_pool_t, pages: 2, page_size: 16, _type: C.NK_TYPE_F32, kv_heads: 1,
		key_depth: depth, value_depth: depth}
	var pageBytes C.size_t
	var ledger *C.nk_kv_ledger_t
	var sequence C.nk_kv_sequence_t
	var plan C.nk_kv_plan_t
	must(func(*C.nk_options_t) C.nk_status_t { return C.nk_kv_page_bytes(&pool, &pageBytes) })
	pool.data = C.malloc(pool.pages * pageBytes)
	defer C.free(pool.data)
	must(func(options *C.nk_options_t) C.nk_status_t { return C.nk_kv_ledger_create(&pool, 1, &ledger, options) })
	defer C.nk_kv_ledger_destroy(ledger)
	must(func(options *C.nk_options_t) C.nk_status_t {
		return C.nk_kv_ledger_add(ledger, nil, &sequence, options)
	})

	zeros, value, result := inC[float32](0, 0), inC[float32](0, 1), inC[float32](0, 0)
	defer free(zeros)
	defer free(value)
	defer free(result)
	window := C.nk_attention_t{size: C.sizeof_nk_attention_t, heads: 1, segments: 1, band: C.NK_BAND_WINDOW,
		keys_before: 1}
	table := C.nk_kv_table_t{size: C.sizeof_nk_kv_table_t}
	offsets := []C.uint32_t{0, 1}
	for position := C.size_t(0); position < 100; position++ {
		value[0] = float32(position)
		must(func(options *C.nk_options_t) C.nk_status_t {
			return C.nk_kv_ledger_plan(ledger, &pool, &sequence, 1, &offsets[0], &table, &plan, options)
		})
		must(func(options *C.nk_options_t) C.nk_status_t {
			return C.nk_kv_append(&pool, &table, matrix(zeros), matrix(value), &offsets[0], options)
		})
		must(func(options *C.nk_options_t) C.nk_status_t {
			return C.nk_attention_paged(matrix(zeros), &pool, &table, &window, outputRow(result, C.NK_TYPE_F32), nil,
				options)
		})
		must(func(options *C.nk_options_t) C.nk_status_t { return C.nk_kv_ledger_commit(ledger, plan, options) })
		must(func(options *C.nk_options_t) C.nk_status_t {
			return C.nk_kv_ledger_keep(ledger, sequence, position, C.SIZE_MAX, options)
		})
	}
	return append([]float32(nil), result...)
}

func main() {
	rows, query := inC[float32](0, 0, 3, 4, 10, 10, 4, 6), inC[float32](4, 4)
	defer free(rows)
	defer free(query)
	source := matrix(rows)

	var bytes C.size_t
	var view C.nk_matrix_t
	must(func(*C.nk_options_t) C.nk_status_t { return C.nk_pack_size(C.NK_TYPE_F32, source.rows, depth, &bytes) })
	packed := C.malloc(bytes)
	defer C.free(packed)
	must(func(options *C.nk_options_t) C.nk_status_t {
		return C.nk_pack(source, C.NK_TYPE_NONE, 0, packed, bytes, options)
	})
	// The checksums make a static link need all that the library does.
	must(func(options *C.nk_options_t) C.nk_status_t { return C.nk_packed_seal(packed, options) })
	must(func(*C.nk_options_t) C.nk_status_t { return C.nk_packed_view(packed, &view) })

	values, ids := inC(make([]float32, k)...), inC(make([]int64, k)...)
	defer free(values)
	defer free(ids)
	settings := C.nk_search_t{size: C.sizeof_nk_search_t, metric: C.NK_METRIC_SQUARED_EUCLIDEAN}
	queries := matrix(query)
	search := func(options *C.nk_options_t) C.nk_status_t {
		return C.nk_search(queries, &view, &settings, outputRow(values, C.NK_TYPE_F32), outputRow(ids, C.NK_TYPE_I64),
			options)
	}
	must(search)
	fmt.Println(ids, values)

	queries.columns = depth - 1
	fmt.Println(call(search))
	fmt.Println(decode())
}
