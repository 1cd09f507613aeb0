// The settings of the program's allocator. The variable MALLOC_CONF overrides them.
#include <jemalloc/jemalloc.h>

// A crowd's tick touches a little of each of many pages, so it waits mostly on address translation
// unless they are huge ones. Each arena holds some of those, so there are few. Handing freed memory
// back to the system would break them up, so it is kept for reuse. A request must then be free to
// split a kept extent of any size, or the large ones pile up unused.
const char* malloc_conf =
    "thp:always,metadata_thp:auto,narenas:2,dirty_decay_ms:-1,lg_extent_max_active_fit:64";
