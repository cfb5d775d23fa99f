#include "launcher/campaigns.hpp"

#include <algorithm>

namespace accord::mock {

Campaign run_once(Request request) {
  Run run = run_on_mock(request);
  Verdict verdict = judge(request, run);
  return {std::move(request), std::move(run), std::move(verdict)};
}

Request one_of_many(const Request& request) {
  Request one = request;
  one.capture = true;
  one.survey = true;
  return one;
}

double time_limit(const Request& request, const Run& first) {
  return request.timeout > 0 ? request.timeout : std::max(10.0, 20 * first.outcome.seconds);
}

}  // namespace accord::mock
