// Random kernels, judged by comparing every byte that one work-item touches with every byte of every other.
#include <random>
#include <set>

#include "rig.hpp"

namespace accord::mock::exact {
namespace {

constexpr int kItems = 12, kGroup = 4, kStatements = 10, kBytes = 256, kSkip = 1 << 30;
constexpr std::array<const char*, 3> kMemories = {"a", "b", "tile"};  // the last is local
constexpr std::array<const char*, 5> kTypes = {"uchar", "ushort", "uint", "ulong", "uint4"};

struct Statement {
  Action action;
  int memory, log_width;
};

struct Touch {
  Statement statement;
  int number, item, stretch, start;

  int end() const { return start + (1 << statement.log_width); }
  bool inside() const { return start >= 0 && end() <= kBytes; }
  bool writes() const { return statement.action != Action::read; }
  bool shares_memory(const Touch& other) const {
    return statement.memory == other.statement.memory &&
           (statement.memory < 2 || item / kGroup == other.item / kGroup);
  }
  bool races_with(const Touch& other) const {
    const bool both_atomic = statement.action == Action::update && other.statement.action == Action::update;
    const bool ordered =
        item == other.item || (item / kGroup == other.item / kGroup && stretch != other.stretch);
    return inside() && other.inside() && shares_memory(other) && start < other.end() && other.start < end() &&
           (writes() || other.writes()) && !both_atomic && !ordered;
  }
};

// Statement n is on line n + 2. It takes each work-item's index from a table, and writes bytes that no other
// does.
std::string random_kernel(std::mt19937& random, std::vector<Statement>& statements) {
  std::string text =
      "kernel void k(global uchar* a, global uchar* b, local uchar* tile, global const int* at, global "
      "ulong* sink) {"
      " int i;\n";
  // NOLINTBEGIN(performance-inefficient-string-concatenation): ten short lines
  for (int n = 0; n < kStatements; ++n) {
    constexpr std::array kActions = {Action::read,  Action::read,   Action::write,  Action::write,
                                     Action::write, Action::update, Action::barrier};
    Statement s{kActions[random() % kActions.size()], int(random() % 3), int(random() % 5)};
    if (s.action == Action::update) s.log_width = 2 + int(random() % 2);
    statements.push_back(s);
    const std::string type = kTypes[s.log_width];
    const std::string slot = std::to_string(n * kItems) + " + get_global_id(0)";
    const std::string place =
        "((" + std::string(s.memory < 2 ? "global " : "local ") + type + "*)" + kMemories[s.memory] + ")[i]";
    const std::string guard = "if ((i = at[" + slot + "]) != " + std::to_string(kSkip) + ") ";
    if (s.action == Action::barrier) text += "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
    if (s.action == Action::update) text += guard + "atom_or(&" + place + ", 0);";
    if (s.action == Action::write)
      text += guard + place + " = (" + type + ")(" + (s.log_width == 4 ? "(uint)" : "") + "((1 + " + slot +
              ") * 0x0101010101010101UL));";
    if (s.action == Action::read)
      text += guard + "{ " + type + " v = " + place + "; sink[" + slot + "] = 1 + " +
              (s.log_width == 4 ? "v.x + v.y + v.z + v.w; }" : "v; }");
    text += "\n";
  }
  // NOLINTEND(performance-inefficient-string-concatenation)
  return text + "}";
}

std::vector<Touch> random_touches(std::mt19937& random, const std::vector<Statement>& statements,
                                  std::vector<int>& table) {
  std::vector<Touch> touches;
  const unsigned rarity = 1U << random() % 6;
  const unsigned span = 32U << random() % 4;
  for (int n = 0, stretch = 0; n < kStatements; ++n) {
    stretch += statements[n].action == Action::barrier ? 1 : 0;
    for (int item = 0; item < kItems; ++item) {
      int& index = table[n * kItems + item] = kSkip;
      if (statements[n].action == Action::barrier || random() % rarity != 0) continue;
      const int width = 1 << statements[n].log_width;
      index = static_cast<int>(random() % span) / width;
      if (random() % 100 == 0) index = (random() % 2 == 0 ? kBytes / width : -1) * (1 << random() % 20);
      touches.push_back({statements[n], n, item, stretch, index * width});
    }
  }
  // The order in which a run without races may be imagined.
  std::stable_sort(touches.begin(), touches.end(), [](const Touch& x, const Touch& y) {
    return std::tuple(x.item / kGroup, x.stretch, x.item) < std::tuple(y.item / kGroup, y.stretch, y.item);
  });
  return touches;
}

using Verdicts = std::set<std::pair<Defect::Kind, std::string>>;

// The first half of `b`, and all of `a`, are written at the start.
Verdicts expected_verdicts(const std::vector<Touch>& touches) {
  Verdicts verdicts;
  for (const Touch& touch : touches) {
    const char* name = kMemories[touch.statement.memory];
    if (!touch.inside()) verdicts.emplace(Defect::Kind::outside, name);
    for (const Touch& other : touches) {
      if (touch.races_with(other)) verdicts.emplace(Defect::Kind::race, name);
    }
    if (!touch.inside() || touch.statement.action == Action::write) continue;
    for (int byte = touch.start; byte < touch.end(); ++byte) {
      const bool written =
          touch.statement.memory == 0 || (touch.statement.memory == 1 && byte < kBytes / 2) ||
          std::any_of(touches.data(), &touch, [&](const Touch& past) {
            return past.writes() && past.shares_memory(touch) && byte >= past.start && byte < past.end();
          });
      if (!written) verdicts.emplace(Defect::Kind::unwritten, name);
    }
  }
  for (const char* name : kMemories) {
    if (verdicts.contains({Defect::Kind::race, name})) verdicts.erase({Defect::Kind::unwritten, name});
  }
  return verdicts;
}

void expect_footprint(const Touched& footprint, int memory, const std::vector<Touch>& touches) {
  for (const auto& [action, set] : {std::pair{Action::read, &footprint.read},
                                    {Action::write, &footprint.written},
                                    {Action::update, &footprint.updated}}) {
    ByteSet::Bits expected{};
    for (const Touch& touch : touches) {
      if (!touch.inside() || touch.statement.memory != memory || touch.statement.action != action) continue;
      for (int byte = touch.start; byte < touch.end(); ++byte)
        expected[byte / 64] |= std::uint64_t{1} << byte % 64;
    }
    EXPECT_EQ(set->page(0), expected);
  }
}

void expect_true_witnesses(const Defect& defect, const std::vector<Touch>& touches) {
  std::vector<Touch> named;
  for (const Witness& witness : defect.witnesses) {
    const auto found = std::find_if(touches.begin(), touches.end(), [&](const Touch& touch) {
      return touch.number + 2 == int(witness.site.line) && touch.item == int(witness.item[0]);
    });
    ASSERT_NE(found, touches.end());
    EXPECT_EQ(kMemories[found->statement.memory], defect.name);
    EXPECT_EQ(found->inside(), defect.kind != Defect::Kind::outside);
    named.push_back(*found);
  }
  if (defect.kind == Defect::Kind::race) {
    EXPECT_TRUE(named.at(0).races_with(named.at(1)));
  }
}

TEST(Oracle, AgreesOnRandomKernels) {
  std::map<Defect::Kind, int> seen;
  int clean = 0;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::mt19937 random(seed);
    std::vector<Statement> statements;
    const std::string source = random_kernel(random, statements);
    const Module module = compiled(source);
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
      SCOPED_TRACE("round " + std::to_string(round) + " of\n" + source);
      Array<char> a(kBytes), b(kBytes, false);
      b.written.add({0, kBytes / 2});
      Array<int> table(kStatements * kItems);
      Array<long> sink(kStatements * kItems);
      const std::vector<Touch> touches = random_touches(random, statements, table.values);
      const Result result =
          run(module,
              {line_of(kItems, kGroup),
               {pointer_to(a), pointer_to(b), {.local_size = kBytes}, pointer_to(table), pointer_to(sink)}});
      Verdicts verdicts;
      for (const Defect& defect : result.defects) {
        verdicts.emplace(defect.kind, defect.name);
        expect_true_witnesses(defect, touches);
        ++seen[defect.kind];
      }
      EXPECT_EQ(verdicts, expected_verdicts(touches)) << testing::PrintToString(defects_in(result));
      expect_footprint(result.touched.at(0), 0, touches);
      expect_footprint(result.touched.at(1), 1, touches);
      clean += verdicts.empty() ? 1 : 0;
    }
  }
  EXPECT_GT(clean, 100);
  for (const Defect::Kind kind : {Defect::Kind::outside, Defect::Kind::unwritten, Defect::Kind::race})
    EXPECT_GT(seen[kind], 100);
}

}  // namespace
}  // namespace accord::mock::exact
