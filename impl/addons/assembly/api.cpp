// <accord/assembly.h>
#include <algorithm>
#include <cstdio>

#include "matrix.hpp"

using namespace accord::assembly;

struct accord_matrix : Matrix {
  using Matrix::Matrix;
};

namespace {

thread_local char last_error[512];

template <class Body>
int status_of(const char* call, const Body& body) {
  const auto fail = [&](int code, const char* reason) {
    std::snprintf(last_error, sizeof last_error, "%s: %s", call, reason);
    return code;
  };
  try {
    body();
    return 0;
  } catch (const Error& error) {
    return fail(error.code(), error.what());
  } catch (const std::exception&) {
    return fail(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  }
}

}  // namespace

const char* accord_assembly_error(void) { return last_error; }

int accord_matrix_from_pattern(const accord_matrix_options_t* options, int rows, int columns,
                               const int* row_starts, const int* column_indices, accord_matrix** matrix) {
  return status_of(__func__, [&] {
    required(matrix, "matrix") = nullptr;
    Kind kind(required(options, "options"));
    if (kind.group_size > 0) throw Error("a group_size needs a matrix made from elements");
    *matrix =
        new accord_matrix(std::move(kind), checked_pattern(rows, columns, row_starts, column_indices), {});
  });
}

int accord_matrix_from_elements(const accord_matrix_options_t* options, int nodes, int elements,
                                int nodes_per_element, const int* connectivity, accord_matrix** matrix) {
  return status_of(__func__, [&] {
    required(matrix, "matrix") = nullptr;
    Kind kind(required(options, "options"));
    const Mesh mesh(nodes, elements, nodes_per_element, connectivity);
    kind.check_group(mesh.width);
    Pattern pattern = pattern_of(mesh);
    ElementTable table(mesh, pattern, !kind.atomic);
    if (kind.group_size > 0) table.plan_groups(mesh, pattern, kind.group_size);
    *matrix = new accord_matrix(std::move(kind), std::move(pattern), std::move(table));
  });
}

void accord_matrix_destroy(accord_matrix* matrix) { delete matrix; }

int accord_color_elements(int nodes, int elements, int nodes_per_element, const int* connectivity,
                          int* element_colors, int* colors) {
  return status_of(__func__, [&] {
    const std::vector<int> found = color_elements(Mesh(nodes, elements, nodes_per_element, connectivity));
    if (elements > 0) required(element_colors, "element_colors");
    required(colors, "colors") = found.empty() ? 0 : *std::max_element(found.begin(), found.end()) + 1;
    std::copy(found.begin(), found.end(), element_colors);
  });
}

int accord_matrix_source(accord_matrix* matrix, const char* name, const char** source) {
  return status_of(__func__, [&] {
    required(source, "source") = required(matrix, "matrix").source(&required(name, "name")).c_str();
  });
}

int accord_matrix_bind(accord_matrix* matrix, cl_kernel kernel, cl_uint first, cl_uint* next) {
  return status_of(__func__, [&] {
    const cl_uint after = required(matrix, "matrix").bind(kernel, first);
    if (next != nullptr) *next = after;
  });
}

int accord_matrix_begin(accord_matrix* matrix, int start) {
  return status_of(__func__, [&] { required(matrix, "matrix").begin(start); });
}

int accord_matrix_launch(accord_matrix* matrix, cl_kernel kernel, cl_uint first, int items_per_element) {
  return status_of(__func__, [&] { required(matrix, "matrix").launch(kernel, first, items_per_element); });
}

int accord_matrix_end(accord_matrix* matrix, int* row, int* column) {
  if (row != nullptr) *row = -1;
  if (column != nullptr) *column = -1;
  return status_of(__func__, [&] { required(matrix, "matrix").end(row, column); });
}

int accord_matrix_csr(const accord_matrix* matrix, accord_matrix_csr_t* csr) {
  return status_of(__func__, [&] { required(csr, "csr") = required(matrix, "matrix").csr(); });
}

int accord_matrix_download(const accord_matrix* matrix, void* values, size_t bytes) {
  return status_of(__func__, [&] { required(matrix, "matrix").download(values, bytes); });
}
