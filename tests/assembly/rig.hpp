// What the tests and the benchmark share: a stream, kernels and matrices that free themselves.
#pragma once

#include <accord/assembly.h>
#include <accord/offload.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace accord::rig {

inline void ok(int code) {
  if (code != 0)
    throw std::runtime_error(std::string(offloadGetErrorName(code)) + "; " + accord_assembly_error());
}

using Matrix = std::shared_ptr<accord_matrix>;
using Kernel = std::shared_ptr<_cl_kernel>;
using Buffer = std::shared_ptr<_cl_mem>;

inline std::string source_of(const Matrix& matrix, const char* name = "A") {
  const char* source = nullptr;
  ok(accord_matrix_source(matrix.get(), name, &source));
  return source;
}

inline accord_matrix_csr_t csr_of(const Matrix& matrix) {
  accord_matrix_csr_t csr;
  ok(accord_matrix_csr(matrix.get(), &csr));
  return csr;
}

template <class T>
std::vector<T> values_of(const Matrix& matrix) {
  const accord_matrix_csr_t csr = csr_of(matrix);
  std::vector<T> values(static_cast<size_t>(csr.blocks) * csr.block_size * csr.block_size);
  ok(accord_matrix_download(matrix.get(), values.data(), values.size() * sizeof(T)));
  return values;
}

inline void set_buffer(const Kernel& kernel, cl_uint index, const Buffer& buffer) {
  cl_mem handle = buffer.get();
  ok(clSetKernelArg(kernel.get(), index, sizeof(cl_mem), &handle));
}

struct Device {
  Device() {
    offloadStreamCreate(&options.stream);
    ok(accord_opencl_context(&context, &id));
    ok(accord_opencl_queue(options.stream, &queue));
  }
  Device(const Device&) = delete;
  ~Device() {
    clFinish(queue);
    offloadStreamDestroy(options.stream);
  }

  Matrix from_elements(int nodes, int width, const std::vector<int>& connectivity) const {
    accord_matrix* matrix = nullptr;
    ok(accord_matrix_from_elements(&options, nodes, static_cast<int>(connectivity.size() / width), width,
                                   connectivity.data(), &matrix));
    return {matrix, accord_matrix_destroy};
  }

  Kernel kernel(const std::string& source, const char* name = "fill") const {
    const char* text = source.c_str();
    cl_int code = 0;
    const std::shared_ptr<_cl_program> program(clCreateProgramWithSource(context, 1, &text, nullptr, &code),
                                               clReleaseProgram);
    ok(code);
    if (clBuildProgram(program.get(), 1, &id, "", nullptr, nullptr) != CL_SUCCESS) {
      std::string log(1 << 16, 0);
      clGetProgramBuildInfo(program.get(), id, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
      throw std::runtime_error(log);
    }
    Kernel made(clCreateKernel(program.get(), name, &code), clReleaseKernel);
    ok(code);
    return made;
  }

  Buffer buffer(size_t bytes, const void* content = nullptr) const {
    cl_int code = 0;
    Buffer made(clCreateBuffer(context, content != nullptr ? CL_MEM_COPY_HOST_PTR : 0, bytes,
                               const_cast<void*>(content), &code),
                clReleaseMemObject);
    ok(code);
    return made;
  }

  template <class T>
  Buffer buffer(const std::vector<T>& content) const {
    return buffer(content.size() * sizeof(T), content.data());
  }

  accord_matrix_options_t options{};
  cl_context context = nullptr;
  cl_device_id id = nullptr;
  cl_command_queue queue = nullptr;
};

}  // namespace accord::rig
