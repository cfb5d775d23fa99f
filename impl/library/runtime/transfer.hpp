// Copies and fills. A null stream handle makes each of them blocking and ordered against all streams.
#pragma once

#include <cstddef>

namespace accord::impl {

/// A pageable source may be reused on return.
void upload(void* stream, void* target, const void* source, size_t size);
void download(void* stream, void* target, const void* source, size_t size);
void copy(void* stream, void* target, const void* source, size_t size);
void fill(void* stream, void* target, unsigned char value, size_t size);

}  // namespace accord::impl
