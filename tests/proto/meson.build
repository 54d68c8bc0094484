suites += {
    'core': [files('core/test_float_text.c', 'core/test_keys.c', 'core/test_paths.c',
                   'core/test_values.c'), [core, kit]],
    'text': [files('support/text/test_escape.c'), text],
    'parse': [files('support/parse/test_decode.c', 'support/parse/test_number.c',
                    'support/parse/test_table.c'), kit],
    'pack': [files('pack/test_measure.c'), [pack, kit]],
    'trace': [files('trace/sample.c', 'trace/test_damage.c', 'trace/test_planes.c',
                    'trace/test_round_trip.c'), [trace, kit]],
}
