// `tools/dev generate` writes this file from the C headers. Do not edit it.
{
    measure!(nk_attention_info_t: size r#type reserved kv_heads key_depth value_depth segments tokens bytes);
    measure!(nk_attention_t: size heads query_offsets segments band reserved keys_before keys_after scale soft_cap sinks slopes mask);
    measure!(nk_kv_rows_t: data r#type blocks depth segment_stride token_stride head_stride channel_stride);
    measure!(nk_kv_strided_t: size keys values segments tokens kv_heads key_offsets rows listed key_lengths shared shared_bytes);
    measure!(nk_gguf_info_t: size name block_elements block_bytes left_block);
    measure!(nk_format_t: size encoding code scaling exponent_bits mantissa_bits bias_offset block global_scale reserved);
    measure!(nk_encoded_t: size rows format codes scales zeros global_scales codebook);
    measure!(nk_kernel_info_t: size left right result reserved flags isa engine tile_rows tile_columns max_depth);
    measure!(nk_kv_pool_t: size data pages page_size r#type reserved kv_heads key_depth value_depth);
    measure!(nk_kv_table_t: size sequences lengths page_ids pages_per_sequence);
    measure!(nk_term_t: value binding);
    measure!(nk_dimension_t: extent scales offset divisor wraps reserved);
    measure!(nk_piece_t: dimension count);
    measure!(nk_partitioning_t: dimensions piece_count pieces order);
    measure!(nk_layout_t: size axes dimension_count dimensions arrangement reserved start strides partitioning page_size pages sequence_dimension position_dimension);
    measure!(nk_misfit_t: size dimension reason reserved);
    measure!(nk_compaction_t: size steps cells firsts);
    measure!(nk_box_t: size layout data bytes r#type reserved origin extents fill bindings binding_count page_ids pages_per_sequence);
    measure!(nk_matmul_t: size precision activation bias x_format w_format adapters lora_a lora_b lora_scales lora_ids);
    measure!(nk_matrix_t: data r#type storage rows columns row_stride column_stride first_row);
    measure!(nk_output_t: data r#type reserved rows columns row_stride column_stride);
    measure!(nk_options_t: size flags executor part parts progress progress_context error error_size workspace workspace_size);
    measure!(nk_packed_info_t: size format_version layout kind r#type rows depth capacity bytes);
    measure!(nk_requantization_t: size x_zero w_zero y_zero reserved bias multipliers multiplier_count);
    measure!(nk_images_t: data r#type order extents strides);
    measure!(nk_convolution_t: size strides dilations padding);
    measure!(nk_rope_t: size heads pairing reserved first);
    measure!(nk_scorer_t: opaque);
    measure!(nk_search_t: size metric reserved id_base filter filter_stride);
    measure!(nk_list_t: vectors ids);
    measure!(nk_lists_t: size metric reserved lists count filter filter_ids filter_stride);
    measure!(nk_match_t: query id value);
    measure!(nk_radius_t: size radius r#type reserved matches capacity sink sink_context);
    measure!(nk_tensor_t: data r#type rank shape strides);
    measure!(nk_output_tensor_t: data r#type rank shape strides);
    measure!(nk_executor_t: parallel_for host threads);
}
