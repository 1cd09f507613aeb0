// What a long-running process with many sockets needs from the operating system.
#pragma once

namespace cindertide {

// From now on SIGINT and SIGTERM only set stop_requested(), and neither a broken pipe nor a
// terminal stops the process. It may be called again.
void catch_stop_signals();
bool stop_requested();

// From now on SIGHUP only makes take_reload_request() true, once. It may be called before main.
void catch_reload_signal();
bool take_reload_request();

// For a run that ends by itself. From now on SIGINT, SIGTERM and SIGHUP set stop_requested() and
// interrupt a call that waits, unless the parent had them ignored, as `nohup` does.
void catch_interruptions();
// The signal that set stop_requested(), or 0.
int stop_signal();

// Opens /dev/null on any closed standard stream, whose number a socket would otherwise take, and
// raises the limit on descriptors as far as is allowed.
void prepare_descriptors();

}  // namespace cindertide
