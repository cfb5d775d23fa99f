#include <fmt/format.h>

#include <map>
#include <utility>

#include "embedded_files.hpp"
#include "runner/formats.hpp"
#include "runner/gaps.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

using support::markup_escaped;

std::string page(const std::string& title, const std::string& body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "<title>{}</title>\n<style>\n{}</style>\n{}</html>\n",
      markup_escaped(title), embedded_file("report.css"), body);
}

// Colours a verdict or a standing by its first word. Other text stays plain.
std::string coloured(const std::string& text) {
  static const std::map<std::string, const char*> kTones = {
      {"pass", "good"},   {"conformant", "good"},  {"fail", "bad"},          {"crash", "bad"},
      {"timeout", "bad"}, {"warn", "warn"},        {"inconclusive", "warn"}, {"undecided", "warn"},
      {"waived", "warn"}, {"conformant,", "warn"}, {"skip", "quiet"}};
  const auto tone = kTones.find(support::lower(text.substr(0, text.find(' '))));
  const char* style = text == name_of(Standing::not_conformant) ? "bad"
                      : tone != kTones.end()                    ? tone->second
                                                                : "";
  return fmt::format("<span class=\"{}\">{}</span>", style, markup_escaped(text));
}

std::string result_html(const Report& report, const Result& result) {
  const std::string details = result.details();
  return fmt::format("<p>{} on {}</p>{}", coloured(report.headline(result)), markup_escaped(result.where()),
                     details.empty() ? "" : "<pre>" + markup_escaped(details) + "</pre>");
}

std::string header_html(const Report& report) {
  std::string html =
      fmt::format("<h1>{}: {}</h1>\n", markup_escaped(report.label), coloured(report.standing_text()));
  std::vector<std::string> facts = {
      report.library,
      report.backend_version,
      report.mock ? "mock device" : fmt::format("device {} {}", report.device, report.device_name),
      "accord-check " + report.tool_version,
      fmt::format("seed {}", report.seed),
      report.strict ? "strict" : "",
      report.full ? "full" : "",
      report.scope(),
      report.only.empty() ? "" : "only " + support::join(report.only, ","),
      report.interrupted ? "interrupted" : "",
      report.stopped_early ? "stopped at the first failure" : ""};
  std::erase(facts, "");
  html += fmt::format("<p class=\"quiet\">{}</p>\n<div class=\"standings\">",
                      markup_escaped(support::join(facts, " \u00B7 ")));
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    html += fmt::format("<div>{}<br>{}</div>", kInterfaceNames[i],
                        coloured(report.standing_text(static_cast<Interface>(i))));
  }
  return html + fmt::format("</div>\n<p>{} requirements: {}.</p>\n", report.rows.size(), report.tally());
}

std::string section_html(const char* heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", heading, body);
}

std::string finding_html(const Report& report, const Row& row) {
  std::string html = fmt::format(
      "<article><p><b><code>{}</code></b> ({}) {}</p><p class=\"quiet\">Without it: {}</p>", row.id,
      name_of(row.worst().level), markup_escaped(row.statement), markup_escaped(row.impact));
  for (const Result& result : row.results)
    html += result.needs_attention() ? result_html(report, result) : "";
  return html + "</article>\n";
}

// Failures first, then what else keeps the backend from being conformant.
std::string findings_html(const Report& report) {
  std::string failures;
  std::string undecided;
  std::string warnings;
  std::string functions;
  std::string skips;
  for (const Row& row : report.rows) {
    if (!row.needs_attention() || row.worst().verdict == Verdict::skip) continue;
    std::string& section = report.fails(row)                    ? failures
                           : report.counts_against(row.worst()) ? undecided
                                                                : warnings;
    section += finding_html(report, row);
  }
  for (const std::string& problem : report.problems)
    failures += fmt::format("<article><p class=\"bad\">{}</p></article>\n", markup_escaped(problem));
  for (const std::string& function : functions_to_write(report))
    functions += "<li>" + markup_escaped(function) + "</li>\n";
  for (const SkipGroup& group : skip_groups(report)) {
    (group.applies ? undecided : skips) +=
        fmt::format("<details><summary>{} skipped: {}</summary><code>{}</code></details>\n", group.ids.size(),
                    markup_escaped(group.reason), support::join(group.ids, ", "));
  }
  return section_html("What to fix", failures) +
         section_html("What to write next", functions.empty() ? "" : "<ol>\n" + functions + "</ol>\n") +
         section_html("No verdict", undecided) + section_html("Warnings", warnings) +
         section_html("Not applicable", skips);
}

std::string rules_html(const Report& report) {
  std::string html;
  std::string topic;
  for (const Row& row : report.rows) {
    if (std::exchange(topic, row.topic) != row.topic) {
      html += fmt::format("{}<h2>{}</h2>\n<table class=\"rules\">\n", html.empty() ? "" : "</table>\n",
                          markup_escaped(topic));
    }
    std::string details;
    for (const Result& result : row.results) details += result_html(report, result);
    html += fmt::format(
        "<tr><td>{}</td><td><code>{}</code></td><td>{}<details><summary>{}</summary>{}</details></td></tr>\n",
        coloured(report.headline(row.worst())), row.id, markup_escaped(row.statement), name_of(row.level),
        details);
  }
  return html.empty() ? "" : html + "</table>\n";
}

}  // namespace

std::string as_html(const Report& report) {
  return page("Accord: " + report.label, header_html(report) + findings_html(report) + rules_html(report));
}

std::string as_html(const Comparison& comparison) {
  std::string html = "<h1>Backends side by side</h1>\n<table>\n";
  for (const std::vector<std::string>& cells : comparison.table) {
    html += "<tr>";
    for (const std::string& cell : cells) {
      html += &cells == comparison.table.data() ? "<th>" + markup_escaped(cell) + "</th>"
                                                : "<td>" + coloured(cell) + "</td>";
    }
    html += "</tr>\n";
  }
  return page("Accord: comparison", html + "</table>\n");
}

}  // namespace accord::check
