// A user's Go program, built against the installed library with cgo: it packs, searches and reads an error.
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
}
