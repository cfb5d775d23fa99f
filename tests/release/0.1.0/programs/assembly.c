/* Assembles a chain of three springs that is fixed at one end, and prints the rows of its matrix. */
#include <accord/assembly.h>
#include <accord/offload.h>

static const char* springs =
    "kernel void springs(K_PARAMETERS) {\n"
    "  const int element = K_element(get_global_id(0));\n"
    "  if (element < 0) return;\n"
    "  const K_scalar stiffness[4] = {1, -1, -1, 1};\n"
    "  K_add_element(element, stiffness);\n"
    "}\n";

static void check(int status) {
  if (status == 0) return;
  fprintf(stderr, "%s\n", accord_assembly_error());
  exit(1);
}

int main(void) {
  const int connectivity[] = {-1, 0, 0, 1, 1, 2}; /* -1 is the fixed end */
  accord_matrix_options_t options = {0};
  options.synchronization = ACCORD_COLORED;
  offloadStreamCreate(&options.stream);
  accord_matrix* matrix;
  check(accord_matrix_from_elements(&options, 3, 3, 2, connectivity, &matrix));

  const char* sources[2] = {NULL, springs};
  check(accord_matrix_source(matrix, "K", &sources[0]));
  cl_context context;
  cl_int status;
  OFFLOAD_CHECK(accord_opencl_context(&context, NULL));
  cl_program program = clCreateProgramWithSource(context, 2, sources, NULL, &status);
  OFFLOAD_CHECK(status);
  OFFLOAD_CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "springs", &status);
  OFFLOAD_CHECK(status);

  check(accord_matrix_begin(matrix, ACCORD_FROM_ZERO));
  check(accord_matrix_launch(matrix, kernel, 0, 1));
  check(accord_matrix_end(matrix, NULL, NULL));

  accord_matrix_csr_t csr;
  double values[7];
  check(accord_matrix_csr(matrix, &csr));
  check(accord_matrix_download(matrix, values, sizeof values));
  for (int row = 0; row < csr.rows; ++row) {
    const int end = csr.row_starts[row + 1];
    for (int at = csr.row_starts[row]; at < end; ++at) printf("%g%c", values[at], at + 1 < end ? ' ' : '\n');
  }

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  accord_matrix_destroy(matrix);
  offloadStreamDestroy(options.stream);
  return 0;
}
