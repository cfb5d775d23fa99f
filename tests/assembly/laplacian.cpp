// Assembles the Laplacian on a distorted cube of tetrahedra in every way, in place and through stored element
// matrices, and prints the times. With a folder, it also writes the mesh and each result for scipy_check.py.
#include <accord/acc.h>
#include <accord/accord.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <functional>

#include "laplacian_source.hpp"
#include "rig.hpp"

namespace {

using namespace accord::rig;

struct Cube {
  explicit Cube(int cells) : nodes((cells + 1) * (cells + 1) * (cells + 1)) {
    const int side = cells + 1;
    for (int node = 0; node < nodes; ++node) {
      const std::array<int, 3> at = {node % side, node / side % side, node / side / side};
      for (int axis = 0; axis < 3; ++axis) points.push_back(at[axis] + 0.15 * std::sin(3.0 * node + axis));
      if (*std::max_element(at.begin(), at.end()) == cells) continue;
      std::array<int, 3> steps = {1, side, side * side};
      do {
        mesh.insert(mesh.end(), {node, node + steps[0], node + steps[0] + steps[1],
                                 node + steps[0] + steps[1] + steps[2]});
      } while (std::next_permutation(steps.begin(), steps.end()));
    }
  }

  int nodes;
  std::vector<double> points;
  std::vector<int> mesh;
};

struct Method {
  const char* name;
  int synchronization;
  bool by_index;
  int per_element;
  int group_size = 0;
};

constexpr Method kMethods[] = {{"atomic A_add", ACCORD_ATOMIC, true, 1},
                               {"atomic A_add by columns", ACCORD_ATOMIC, true, 4},
                               {"atomic A_add_element", ACCORD_ATOMIC, false, 1},
                               {"atomic A_add_element_column", ACCORD_ATOMIC, false, 4},
                               {"atomic A_add_group of 64", ACCORD_ATOMIC, false, 1, 64},
                               {"atomic A_add_group of 128", ACCORD_ATOMIC, false, 1, 128},
                               {"atomic A_add_group of 256", ACCORD_ATOMIC, false, 1, 256},
                               {"coloured A_add_element_column", ACCORD_COLORED, false, 4}};

template <class T>
void save(const std::string& folder, const std::string& name, const T* data, size_t count) {
  if (folder.empty()) return;
  std::ofstream file(folder + "/" + name, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(data), count * sizeof(T)).flush()) {
    throw std::runtime_error("cannot write " + folder + "/" + name);
  }
}

/// The median time of a whole assembly in milliseconds, after one that is not timed.
double time_assembly(const Matrix& matrix, int repeats, const std::function<void()>& launches) {
  std::vector<double> times;
  for (int i = 0; i <= repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    ok(accord_matrix_begin(matrix.get(), ACCORD_FROM_ZERO));
    launches();
    ok(accord_matrix_end(matrix.get(), nullptr, nullptr));
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    if (i > 0) times.push_back(taken.count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void require_close(const std::vector<double>& a, const std::vector<double>& b, const char* name) {
  if (!std::equal(a.begin(), a.end(), b.begin(),
                  [](double x, double y) { return std::abs(x - y) < 1e-11; })) {
    throw std::runtime_error(std::string(name) + " disagrees with the first method");
  }
}

void compare(int cells, int repeats, const std::string& folder) {
  Device device;
  const Cube cube(cells);
  const size_t elements = cube.mesh.size() / 4;
  const Buffer points = device.buffer(cube.points), mesh = device.buffer(cube.mesh);
  const Buffer stored = device.buffer(elements * 16 * sizeof(double));
  save(folder, "points", cube.points.data(), cube.points.size());
  save(folder, "mesh", cube.mesh.data(), cube.mesh.size());
  std::printf("%zu tetrahedra on %s\n%-30s %11s %14s %6s\n", elements, accord_device_name(0), "method",
              "in place/ms", "two kernels/ms", "ratio");
  Matrix matrix;
  std::vector<double> first;
  for (const Method& method : kMethods) {
    accord_matrix_options_t& options = device.options;
    if (!matrix || options.synchronization != method.synchronization ||
        options.group_size != method.group_size) {
      options.synchronization = method.synchronization;
      options.group_size = method.group_size;
      matrix = device.from_elements(cube.nodes, 4, cube.mesh);
    }
    const std::string source = source_of(matrix) + "#define ELEMENTS " + std::to_string(elements) +
                               "\n#define BY_INDEX " + std::to_string(int{method.by_index}) +
                               "\n#define PER_ELEMENT " + std::to_string(method.per_element) + "\n" +
                               accord::impl::sources::kLaplacian;
    const auto kernel = [&](const char* name, const Buffer& input) {
      Kernel made = device.kernel(source, name);
      set_buffer(made, 0, input);
      set_buffer(made, 1, mesh);
      return made;
    };
    const auto launch = [&](const Kernel& made) {
      ok(accord_matrix_launch(matrix.get(), made.get(), 2, method.per_element));
    };
    const Kernel in_place = kernel("in_place", points);
    const double one = time_assembly(matrix, repeats, [&] { launch(in_place); });
    const std::vector<double> values = values_of<double>(matrix);
    if (first.empty()) first = values;
    require_close(first, values, method.name);
    const accord_matrix_csr_t csr = csr_of(matrix);
    save(folder, "starts", csr.row_starts, csr.rows + 1);
    save(folder, "columns", csr.column_indices, csr.blocks);
    save(folder, std::string(method.name) + ".values", values.data(), values.size());
    if (!folder.empty()) continue;

    const Kernel store = kernel("store", points), from_store = kernel("from_store", stored);
    set_buffer(store, 2, stored);
    const size_t items = elements * method.per_element;
    const double two = time_assembly(matrix, repeats, [&] {
      ok(clEnqueueNDRangeKernel(device.queue, store.get(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
      launch(from_store);
    });
    require_close(first, values_of<double>(matrix), method.name);
    std::printf("%-30s %11.3f %14.3f %6.2f\n", method.name, one, two, two / one);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int cells = argc > 1 ? std::atoi(argv[1]) : 0;
  if (cells < 1 || cells > 400 || argc > 3) {
    std::fputs("Usage: assembly_laplacian CELLS [FOLDER], with 1 to 400 cells along an edge\n", stderr);
    return 2;
  }
  try {
    compare(cells, argc > 2 ? 1 : 21, argc > 2 ? argv[2] : "");
    ok(c_dbcsr_acc_finalize());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "assembly_laplacian: %s\n", error.what());
    return 1;
  }
}
