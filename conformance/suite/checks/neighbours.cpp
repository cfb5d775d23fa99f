// Commands in a row that a backend may be tempted to merge, or to leave out.
#include "checks/common.hpp"

namespace accord::check {

using Neighbours = CheckTest;
CHECKS_OF(Neighbours);

TEST_P(Neighbours, NeighboursStayApart) {
  COVERS("COMMANDS-STAY-SEPARATE");
  constexpr std::size_t kPiece = 64;
  constexpr int kPieces = 4;
  const HostMemory host(backend);
  const DeviceMemory source(backend, pattern(1));
  const DeviceMemory target(backend);
  const Stream stream(backend);
  for (const Op op : {Op::upload, Op::download, Op::copy, Op::zero}) {
    // How far the target and the source move from each call to the next, in pieces.
    for (const auto& [to_step, from_step] :
         {std::pair{1, 1}, {2, 1}, {1, 2}, {-1, 1}, {1, -1}, {0, 1}, {1, 0}}) {
      Bytes expected = pattern(2);
      target.assign(expected);
      host.assign(pattern(op == Op::download ? 2 : 1));
      for (int i = 0; i < kPieces; ++i) {
        const std::size_t to = (kPieces + i * to_step) * kPiece;
        const std::size_t from = (kPieces + i * from_step) * kPiece;
        Bytes piece = slice(pattern(1), from, kPiece);
        if (op == Op::upload) stream.upload(target.part(to, kPiece), host.part(from, kPiece));
        if (op == Op::download) stream.download(host.part(to, kPiece), source.part(from, kPiece));
        if (op == Op::copy) stream.copy(target.part(to, kPiece), source.part(from, kPiece));
        if (op == Op::zero) {
          // The same byte four times, so that the width of a backend's fill pattern plays no part.
          const int value = job().interface == Interface::offload ? 0x01010101 * i : 0;
          value == 0 ? stream.zero(target.part(to, kPiece))
                     : api().offloadMemsetAsync(target.data() + to, value, kPiece, stream.handle());
          piece.assign(kPiece, static_cast<Byte>(value));
        }
        expected = patched(expected, to, piece);
      }
      stream.sync();
      EXPECT_THAT(op == Op::download ? host.bytes() : target.bytes(), HasBytes(expected))
          << fmt::format("{} four times for 64 bytes, with the target moving by {} and the source by {}",
                         backend.name_of(op), to_step * int{kPiece}, from_step * int{kPiece});
    }
  }
}

TEST_P(Neighbours, RepeatsAreNotSkipped) {
  COVERS("REPEATED-COMMANDS-RUN");
  const HostMemory source(backend, pattern(1));
  const HostMemory seen(backend);
  const DeviceMemory other(backend, pattern(2));
  const DeviceMemory copied(backend);
  const DeviceMemory memory(backend);
  const Stream stream(backend);
  using Write = std::tuple<const char*, Bytes, std::function<void()>>;
  const std::array<Write, 3> writes = {
      {{backend.name_of(Op::upload), pattern(1), [&] { stream.upload(memory, source); }},
       {backend.name_of(Op::copy), pattern(2), [&] { stream.copy(memory, other); }},
       {backend.name_of(Op::zero), Bytes(kSmall), [&] { stream.zero(memory); }}}};
  for (const auto& [name, data, repeated] : writes) {
    for (const auto& [name_between, data_between, between] : writes) {
      const std::string what = fmt::format(", repeated after {}", name_between);
      repeated(), between(), repeated();
      stream.sync();
      EXPECT_THAT(memory.bytes(), HasBytes(data)) << name + what;

      stream.download(seen, memory), between(), stream.download(seen, memory);
      stream.sync();
      EXPECT_THAT(seen.bytes(), HasBytes(data_between)) << backend.name_of(Op::download) + what;

      repeated(), stream.copy(copied, memory), between(), stream.copy(copied, memory);
      stream.sync();
      EXPECT_THAT(copied.bytes(), HasBytes(data_between))
          << backend.name_of(Op::copy) + what + " changed its source";
    }
  }
}

}  // namespace accord::check
