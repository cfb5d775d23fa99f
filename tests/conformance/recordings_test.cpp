#include <filesystem>

#include "programs/recording.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tool.hpp"

namespace accord::check {

class Recordings : public Tool {
 protected:
  support::Outcome record(std::vector<std::string> command) const {
    command.insert(command.begin(), {ACCORD_RECORD, "-o", file, "--"});
    return support::run({command});
  }

  support::Outcome replay(const std::string& library, const std::string& path) const {
    return check(
        {"--backend", backend(library), "--replay", path, "--reproducers", folder.path(), "--timeout", "8"});
  }

  static std::string refusal(const std::string& calls) {
    try {
      parse_recording(calls, "file");
      return "accepted";
    } catch (const support::InputError& error) {
      return error.what();
    }
  }

  const std::string file = folder.file("calls.recording");
};

TEST_F(Recordings, HaveTheListsAndNoValues) {
  EXPECT_EQ(record({RECORDED_CLIENT, "3"}).exit_code, 3);
  const std::string text = text_of("calls.recording");
  EXPECT_THAT(text, ::testing::ContainsRegex("offload 0 batch( [0-9]+){5} 1 1 1 0 0 0\n"));
  EXPECT_THAT(text, ::testing::ContainsRegex("acc 0 stack( [0-9]+){5} 3 1 1 1 1 0 0 0\n"));
  EXPECT_THAT(text, Not(HasSubstr("271828182")));
  // The recorder's own reads of the lists.
  EXPECT_THAT(text, Not(HasSubstr("download")));
  EXPECT_EQ(replay("starter", file).exit_code, 0);
  EXPECT_THAT(text_of("report.json"), HasSubstr("libsmm: 1 of 1 recordings"));
  EXPECT_THAT(text_of("report.json"), HasSubstr("dbm: 1 of 1 recordings"));
}

TEST_F(Recordings, FindADefectAndCanBeRerun) {
  record({RECORDED_CLIENT});
  const support::Outcome outcome = replay("mutant_memset_only_zeroes", file);
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("calls.recording, shrunk to "));
  EXPECT_THAT(outcome.output, HasSubstr("--replay " + file));
  EXPECT_THAT(run({"--rerun-failed", folder.file("report.json"), "--backend", backend("starter")}).output,
              HasSubstr("CONFORMANT (on the recording " + file));
}

TEST_F(Recordings, OutliveACrashAndKeepProcessesApart) {
  const std::string script = R"("$0" abort; "$0")";
  EXPECT_EQ(record({"sh", "-c", script, RECORDED_CLIENT}).exit_code, 0);
  for (const std::string& path : {file, file + ".2"}) EXPECT_EQ(replay("starter", path).exit_code, 0);
}

TEST_F(Recordings, NeedACall) {
  const support::Outcome outcome = record({"true"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("made no call"));
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST_F(Recordings, AreNotWrittenWithCallsLost) {
  const support::Outcome outcome =
      record({"sh", "-c", R"(trap '' XFSZ; ulimit -f 1; "$0"; true)", RECORDED_CLIENT});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("calls were lost"));
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST_F(Recordings, ReadAlikeHoweverTheyWereSaved) {
  const std::string saved =
      "\xEF\xBB\xBF"
      "accord-recording 1 \r\n\r\nacc\t0  allocate 64 8\r\nend 1";
  EXPECT_EQ(load_recording(file_with("saved", saved)).acc.buffers.at(0).size, 8U);
}

TEST_F(Recordings, DamageIsNamed) {
  const std::string start = "accord-recording 1\nacc 0 create-stream 7\nacc 0 allocate 4096 64\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, const char*>>{
           {"", "file:1: this is not a recording"},
           {"accord-recording 2\n", "it has format 2"},
           {start, "file:3: the file is cut off"},
           {start + "end 3\n", "should have 3 calls, and has 2"},
           {start + "end 2\nend 2\n", "more after the end"},
           {start + "acc 0 uplaod\n", "file:4: unknown operation \"uplaod\"; did you mean \"upload\""},
           {start + "acc 0 zero 8 4096 8\n", "there is no stream 8"},
           {start + "acc 0 zero 7 4100 64\n", "no allocation has the 64 bytes at 4100"},
           {start + "acc 0 zero 7 4096\n", "the line ends before the size"},
           {start + "acc 0 zero 7 4096 8 8\n", "too many words"},
           {start + "acc 0 copy 7 4096 4100 8\n", "two operands overlap"},
           {start + "acc 0 free 5\n", "there is no memory at 5"},
           {start + "acc 0 allocate 5 99999999999999\n", "has to be a number up to 17179869184"},
           {start + "acc 0 stack 7 4096 4104 4112 4120 3 1 1 1 1 0 0 8\n",
            "no allocation has the 72 bytes"}}) {
    EXPECT_THAT(refusal(text), HasSubstr(message));
  }
  const support::Outcome outcome = replay("starter", file_with("cut", start));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("cut:3: the file is cut off"));
  std::filesystem::resize_file(folder.file("cut"), kMostRecordingBytes + 1);
  EXPECT_THAT(replay("starter", folder.file("cut")).output, HasSubstr("1 GiB"));
}

using Modes = Recordings;

TEST_F(Modes, QuickAndSoakSayWhatTheyCovered) {
  EXPECT_THAT(check({"--backend", backend("starter"), "--quick"}).output,
              HasSubstr("CONFORMANT (on the quick checks): 3 pass"));
  const support::Outcome soak = check({"--backend", backend("starter"), "--soak", "0.02", "--only", "acc"});
  EXPECT_THAT(soak.output, HasSubstr("CONFORMANT (on 0.02 min of generated programs): 2 pass"));
  EXPECT_THAT(soak.output,
              ::testing::ContainsRegex("acc: [0-9]+ programs, with [0-9]+ calls and [0-9]+ of [0-9]+ pairs"));
  EXPECT_GE(report().at("run").at("seconds").get<double>(), 1.2);
  EXPECT_EQ(run({"--quick", "--only", "FREE-*"}).exit_code, 2);
  EXPECT_EQ(run({"--soak", "-1"}).exit_code, 2);
}

TEST_F(Modes, QuickFindsAMissingWaitAndNamesItsRule) {
  const support::Outcome outcome =
      check({"--backend", backend("mutant_wait_does_nothing"), "--quick", "--only", "RANDOM-PROGRAMS",
             "--timeout", "200", "--reproducers", folder.path()});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("most likely breaks ORDER-"));
}

TEST_F(Modes, SweepsAndProgramsSayWhatFittedTheirBudget) {
  const support::Outcome outcome = check(
      {"--backend", backend("slow_compiler"), "--only",
       "KERNEL-BOUNDARY-SHAPES,KERNEL-MANY-SHAPES,TIMING-CALLBACKS-PAIRED,!acc,!dbm", "--timeout", "5"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.output,
              ::testing::ContainsRegex("libsmm: [0-9] of [0-9]+ kinds of stack fitted in 0.5 s"));
  EXPECT_THAT(outcome.output, HasSubstr("libsmm: 1 programs of 13 fitted in 0.5 s"));
  EXPECT_THAT(outcome.output,
              ::testing::ContainsRegex("libsmm: [0-9] of [0-9]+ launches of corner shapes fitted in 0.5 s"));
}

}  // namespace accord::check
