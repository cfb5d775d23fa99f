// The instructions of PTX that kernels write inline, because OpenCL C cannot express them.
#include <algorithm>
#include <boost/tokenizer.hpp>
#include <map>

#include "exact/compiler/primitives.hpp"

namespace accord::mock::exact {
namespace {

std::vector<std::string> split(const std::string& text, const char* separators) {
  const boost::tokenizer pieces(text, boost::char_separator<char>(separators));
  return {pieces.begin(), pieces.end()};
}

// LLVM's C interface gives the text and the constraints only in print: asm "text", "constraints".
std::string quoted_part(Value assembly, int index) {
  char* printed = LLVMPrintValueToString(assembly);
  const std::string_view all = printed;
  std::size_t at = all.find('"');
  for (int i = 0; i < 2 * index; ++i) at = all.find('"', at + 1);
  std::string text;
  for (++at; all.at(at) != '"'; ++at) {
    const bool escaped = all[at] == '\\';
    text += escaped ? static_cast<char>(std::stoi(std::string(all.substr(at + 1, 2)), nullptr, 16)) : all[at];
    if (escaped) at += 2;
  }
  LLVMDisposeMessage(printed);
  return text;
}

class PtxLowering {
 public:
  PtxLowering(Builder& ir, Value call) : ir_(ir), result_(LLVMTypeOf(call)) {
    const Values inputs = arguments_of(call);
    std::size_t number = 0, input = 0;
    for (const std::string& constraint : split(quoted_part(LLVMGetCalledValue(call), 1), ",")) {
      if (constraint[0] == '~') continue;
      if (constraint[0] != '=') {
        if (std::isdigit(constraint[0]) != 0) registers_["$" + constraint] = inputs.at(input);
        registers_["$" + std::to_string(number)] = inputs.at(input++);
      }
      ++number;
    }
  }

  void statement(const std::string& text) {
    words_ = split(text, " \t\n,{}[]");
    if (words_.empty() || words_[0] == ".reg") return;
    parts_ = split(words_[0], ".");
    if (!lower_statement()) throw Unsupported("its inline PTX has " + words_[0]);
  }

  Value result() {
    if (result_ == ir_.none) return nullptr;
    if (LLVMGetTypeKind(result_) != LLVMStructTypeKind) return named("$0", result_);
    Value all = LLVMGetUndef(result_);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(result_); ++i) {
      Value part = named("$" + std::to_string(i), LLVMStructGetTypeAtIndex(result_, i));
      all = LLVMBuildInsertValue(ir_, all, part, i, "");
    }
    return all;
  }

 private:
  bool has(const char* part) const { return std::find(parts_.begin(), parts_.end(), part) != parts_.end(); }

  Type named_type() const {
    if (has("f64")) return LLVMDoubleType();
    if (has("f32")) return LLVMFloatType();
    return parts_.back().ends_with("64") ? ir_.i64 : ir_.i32;
  }

  Value named(const std::string& word, Type type) {
    if (const auto found = registers_.find(word); found != registers_.end())
      return ir_.convert(found->second, type);
    if (word == "%laneid") return read_id(ir_, kLane, type);
    if (const std::size_t plus = word.find('+'); plus != std::string::npos && is_pointer(type))
      return ir_.offset(named(word.substr(0, plus), type), named(word.substr(plus + 1), ir_.i64));
    char* end = nullptr;
    const long long number = std::strtoll(word.c_str(), &end, 0);
    if (word.empty() || (*end != '\0' && *end != 'U'))
      throw Unsupported("its inline PTX has the operand " + word);
    return ir_.convert(ir_.int64(number), type);
  }

  Value operand(std::size_t index, Type type) {
    return named(index < words_.size() ? words_[index] : "", type);
  }
  void set(std::size_t index, Value value) { registers_[words_.at(index)] = value; }

  bool lower_statement() {
    const std::string& name = parts_[0];
    // Addresses in shared memory are offsets, and other widths would need more registers.
    const bool plain = !has("shared") && !has("v2") && !has("v4") &&
                       (parts_.back().ends_with("32") || parts_.back().ends_with("64"));
    if (name == "prefetch") return true;
    if (name == "shfl" && has("sync") && words_.at(1).find('|') == std::string::npos) return shuffle();
    if (name == "vote" && has("sync") && !has("uni")) return vote();
    if (name == "redux" && operand(3, ir_.i32) == ir_.int32(-1)) return reduce();
    if (name == "mma" && has("f64")) return multiply();
    if (name == "setp" && plain && parts_.size() == 3) return compare();
    if (name == "mov" && plain && words_.size() == 3) {
      set(1, operand(2, named_type()));
    } else if (name == "ld" && plain && words_.size() == 3) {
      set(1, ir_.load(named_type(), operand(2, ir_.pointer)));
    } else if ((name == "red" || name == "atom") && plain && has("add")) {
      const std::size_t address = name == "red" ? 1 : 2;
      Value old = atomic_update(ir_, parts_.back()[0] == 'f' ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd,
                                operand(address, ir_.pointer), operand(address + 1, named_type()));
      if (name == "atom") set(1, old);
    } else if (name == "membar" || name == "fence") {
      ir_.call_hook(kFence, ir_.none, {});
    } else if (words_[0] == "bar.warp.sync") {
      warp_operation(ir_, WarpOperation::sync, operand(1, ir_.i32), {});
    } else {
      return false;
    }
    return true;
  }

  bool compare() {
    static const std::map<std::string, std::pair<LLVMIntPredicate, LLVMIntPredicate>> kSignedAndNot = {
        {"eq", {LLVMIntEQ, LLVMIntEQ}},   {"ne", {LLVMIntNE, LLVMIntNE}},   {"lt", {LLVMIntSLT, LLVMIntULT}},
        {"le", {LLVMIntSLE, LLVMIntULE}}, {"gt", {LLVMIntSGT, LLVMIntUGT}}, {"ge", {LLVMIntSGE, LLVMIntUGE}}};
    const auto found = kSignedAndNot.find(parts_[1]);
    if (found == kSignedAndNot.end() || parts_[2][0] == 'f') return false;
    set(1, ir_.compare(parts_[2][0] == 's' ? found->second.first : found->second.second,
                       operand(2, named_type()), operand(3, named_type())));
    return true;
  }

  // shfl.sync.MODE.b32 d, a, b, c, mask. c has the last lane of a segment, and above it a mask of segments.
  bool shuffle() {
    const auto five_bits = [this](Value value) { return ir_.apply(LLVMAnd, value, ir_.int32(31)); };
    Value lane = read_id(ir_, kLane, ir_.i32);
    Value b = five_bits(operand(3, ir_.i32));
    Value segments = five_bits(ir_.apply(LLVMLShr, operand(4, ir_.i32), ir_.int32(8)));
    const auto in_segment = [&](Value value) {
      return ir_.apply(LLVMOr, ir_.apply(LLVMAnd, lane, segments),
                       ir_.apply(LLVMAnd, value, LLVMBuildNot(ir_, segments, "")));
    };
    Value source = has("idx") ? in_segment(b)
                              : ir_.apply(has("up")     ? LLVMSub
                                          : has("down") ? LLVMAdd
                                                        : LLVMXor,
                                          lane, b);
    Value valid =
        ir_.compare(has("up") ? LLVMIntSGE : LLVMIntSLE, source, in_segment(five_bits(operand(4, ir_.i32))));
    warp_operation(ir_, WarpOperation::shuffle, operand(5, ir_.i32),
                   {operand(2, ir_.i32), ir_.select(valid, source, lane)});
    set(1, warp_result(ir_, 0, ir_.i32));
    return true;
  }

  bool vote() {
    Value predicate = operand(2, ir_.i1);
    warp_operation(ir_, WarpOperation::ballot, operand(3, ir_.i32),
                   {has("all") ? LLVMBuildNot(ir_, predicate, "") : predicate});
    Value lanes = warp_result(ir_, 0, ir_.i32);
    set(1, has("ballot") ? lanes : ir_.compare(has("all") ? LLVMIntEQ : LLVMIntNE, lanes, ir_.int32(0)));
    return true;
  }

  // redux.sync.OPERATION.TYPE d, a, mask, for a whole warp.
  bool reduce() {
    if (!has("add") && !has("min") && !has("max")) return false;
    Value own = operand(2, ir_.i32);
    for (int step = 1; step < 32; step *= 2) {
      warp_operation(ir_, WarpOperation::shuffle, ir_.int32(-1),
                     {own, ir_.apply(LLVMXor, read_id(ir_, kLane, ir_.i32), ir_.int32(step))});
      Value other = warp_result(ir_, 0, ir_.i32);
      Value less = ir_.compare(has("s32") ? LLVMIntSLT : LLVMIntULT, own, other);
      own = has("add")   ? ir_.apply(LLVMAdd, own, other)
            : has("min") ? ir_.select(less, own, other)
                         : ir_.select(less, other, own);
    }
    set(1, own);
    return true;
  }

  // mma d, a, b, c. The larger shapes are made of 8 x 8 x 4 products, and list their fragments in that order.
  bool multiply() {
    const std::size_t halves = has("m8n8k4") ? 1 : 2;
    const std::size_t steps = has("m16n8k16") ? 4 : has("m16n8k8") ? 2 : 1;
    const std::size_t a = 1 + 2 * halves, b = a + halves * steps, c = b + steps;
    if (words_.size() != c + 2 * halves) return false;
    Type real = LLVMDoubleType();
    Values sums;
    for (std::size_t i = 0; i < 2 * halves; ++i) sums.push_back(operand(c + i, real));
    for (std::size_t i = 0; i < halves * steps; ++i) {
      Value* pair = &sums[2 * (i % halves)];
      warp_operation(ir_, WarpOperation::multiply, ir_.int32(-1),
                     {pair[0], pair[1], operand(a + i, real), operand(b + i / halves, real)});
      for (const int j : {0, 1}) pair[j] = warp_result(ir_, j, real);
    }
    for (std::size_t i = 0; i < sums.size(); ++i) set(1 + i, sums[i]);
    return true;
  }

  Builder& ir_;
  Type result_;
  std::map<std::string, Value> registers_;
  std::vector<std::string> words_;  // of the statement
  std::vector<std::string> parts_;  // of its first word
};

}  // namespace

Value lower_ptx(Builder& ir, Value call) {
  PtxLowering lowering(ir, call);
  for (const std::string& statement : split(quoted_part(LLVMGetCalledValue(call), 0), ";"))
    lowering.statement(statement);
  return lowering.result();
}

}  // namespace accord::mock::exact
