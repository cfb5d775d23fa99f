// accord-check supplies DBCSR's timing callbacks, and watches how a backend uses them.
#pragma once

namespace accord::check {

bool timers_were_called();

// Judges the calls so far. Does not apply to a backend that has made none.
void expect_timers_paired();

}  // namespace accord::check
