executable('round-trips', 'round_trips.c', dependencies: [rpc, session], build_by_default: false)

executable('bare', 'bare.c', dependencies: [public_headers], build_by_default: false)
executable('formats', 'formats.c', dependencies: [rpc, trace], build_by_default: false)
shared_module('publisher', 'publisher.c', name_prefix: '', dependencies: kit, build_by_default: false)
shared_module('bulk', 'bulk.c', name_prefix: '', dependencies: public_headers, build_by_default: false)
shared_module('bulk-changed', 'bulk.c', name_prefix: '', c_args: '-DCHANGED',
              dependencies: public_headers, build_by_default: false)
