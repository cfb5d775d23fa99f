// Everything that a file of checks uses.
#pragma once

#include "harness/blocking.hpp"
#include "harness/check.hpp"
#include "harness/journal.hpp"
#include "harness/objects.hpp"
#include "harness/ordering.hpp"
#include "harness/team.hpp"
