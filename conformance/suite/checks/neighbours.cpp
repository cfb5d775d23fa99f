// Commands in a row that a backend may be tempted to merge, or to leave out.
#include "checks/common.hpp"

namespace accord::check {

CHECK(NeighboursStayApart, "COMMANDS-STAY-SEPARATE") {
  constexpr std::size_t kPiece = 64;
  constexpr int kPieces = 4;
  const HostMemory host;
  const DeviceMemory source(pattern(1));
  const DeviceMemory target;
  const Stream stream;
  const CallNames& names = runtime().names();
  for (const char* function : {names.upload, names.download, names.copy, names.zero}) {
    // How far the target and the source move from each call to the next, in pieces.
    for (const auto& [to_step, from_step] :
         {std::pair{1, 1}, {2, 1}, {1, 2}, {-1, 1}, {1, -1}, {0, 1}, {1, 0}}) {
      Bytes expected = pattern(2);
      write(target, expected);
      host.assign(pattern(function == names.download ? 2 : 1));
      for (int i = 0; i < kPieces; ++i) {
        const std::size_t to = (kPieces + i * to_step) * kPiece;
        const std::size_t from = (kPieces + i * from_step) * kPiece;
        Bytes piece = slice(pattern(1), from, kPiece);
        if (function == names.upload) stream.upload(target.part(to, kPiece), host.part(from, kPiece));
        if (function == names.download) stream.download(host.part(to, kPiece), source.part(from, kPiece));
        if (function == names.copy) stream.copy(target.part(to, kPiece), source.part(from, kPiece));
        if (function == names.zero) {
          // The same byte four times, so that the width of a backend's fill pattern plays no part.
          const int value = job().interface == Interface::offload ? 0x01010101 * i : 0;
          value == 0 ? stream.zero(target.part(to, kPiece))
                     : api().offloadMemsetAsync(target.data() + to, value, kPiece, stream.handle());
          piece.assign(kPiece, static_cast<Byte>(value));
        }
        expected = patched(expected, to, piece);
      }
      stream.sync();
      expect(fmt::format("{} four times for 64 bytes, with the target moving by {} and the source by {}",
                         function, to_step * int{kPiece}, from_step * int{kPiece}),
             function == names.download ? host.bytes() : read(target), HasBytes(expected));
    }
  }
}

CHECK(RepeatsAreNotSkipped, "REPEATED-COMMANDS-RUN") {
  const HostMemory source(pattern(1));
  const HostMemory seen;
  const DeviceMemory other(pattern(2));
  const DeviceMemory copied;
  const DeviceMemory memory;
  const Stream stream;
  const CallNames& names = runtime().names();
  using Write = std::tuple<const char*, Bytes, std::function<void()>>;
  const std::array<Write, 3> writes = {{{names.upload, pattern(1), [&] { stream.upload(memory, source); }},
                                        {names.copy, pattern(2), [&] { stream.copy(memory, other); }},
                                        {names.zero, Bytes(kSmall), [&] { stream.zero(memory); }}}};
  for (const auto& [name, data, repeated] : writes) {
    for (const auto& [name_between, data_between, between] : writes) {
      const std::string what = fmt::format(", repeated after {}", name_between);
      repeated(), between(), repeated();
      stream.sync();
      expect(name + what, read(memory), HasBytes(data));

      stream.download(seen, memory), between(), stream.download(seen, memory);
      stream.sync();
      expect(names.download + what, seen.bytes(), HasBytes(data_between));

      repeated(), stream.copy(copied, memory), between(), stream.copy(copied, memory);
      stream.sync();
      expect(names.copy + what + " changed its source", read(copied), HasBytes(data_between));
    }
  }
}

}  // namespace accord::check
