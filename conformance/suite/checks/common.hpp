// Everything that a file of checks uses.
#pragma once

#include "harness/api.hpp"
#include "harness/check.hpp"
#include "harness/objects.hpp"
#include "harness/ordering.hpp"
#include "harness/team.hpp"
