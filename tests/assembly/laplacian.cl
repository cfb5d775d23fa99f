// The Laplacian on linear tetrahedra. PER_ELEMENT work-items share an element: one does all its columns, or
// each of four does one.
#define COLUMNS (4 / PER_ELEMENT)

void stiffness(global const double* points, int4 nodes, int first, double* matrix) {
  const double3 origin = vload3(nodes.x, points);
  const double3 a = vload3(nodes.y, points) - origin;
  const double3 b = vload3(nodes.z, points) - origin;
  const double3 c = vload3(nodes.w, points) - origin;
  double3 normal[4] = {(double3)(0), cross(b, c), cross(c, a), cross(a, b)};
  normal[0] = -(normal[1] + normal[2] + normal[3]);
  const double scale = 1 / (6 * fabs(dot(a, normal[1])));
  for (int k = 0; k < COLUMNS; ++k) {
    const int j = first + k;
    const double3 column = scale * (j == 0 ? normal[0] : j == 1 ? normal[1] : j == 2 ? normal[2] : normal[3]);
    for (int i = 0; i < 4; ++i) matrix[i * COLUMNS + k] = dot(normal[i], column);
  }
}

void scatter(A_PARAMETERS, global const int4* mesh, int element, int first, const double* matrix) {
#if BY_INDEX
  const int4 nodes = mesh[element];
  const int rows[4] = {nodes.x, nodes.y, nodes.z, nodes.w};
  const int column = first == 0 ? nodes.x : first == 1 ? nodes.y : first == 2 ? nodes.z : nodes.w;
  A_add(4, rows, COLUMNS, PER_ELEMENT == 1 ? rows : &column, matrix);
#elif PER_ELEMENT == 1
  A_add_element(element, matrix);
#else
  A_add_element_column(element, first, matrix);
#endif
}

// A macro, because only a kernel can declare local memory.
#if A_GROUP_SIZE > 0
#define SCATTER_ALL(matrix)              \
  local double scratch[A_GROUP_SCRATCH]; \
  A_add_group(scratch, matrix)
#else
#define SCATTER_ALL(matrix) \
  if (element >= 0) scatter(A_ARGUMENTS, mesh, element, first, matrix)
#endif

kernel void in_place(global const double* points, global const int4* mesh, A_PARAMETERS) {
  const int element = A_element(get_global_id(0) / PER_ELEMENT), first = get_global_id(0) % PER_ELEMENT;
  double matrix[4 * COLUMNS];
  if (element >= 0) stiffness(points, mesh[element], first, matrix);
  SCATTER_ALL(matrix);
}

// The two-kernel method, at its best: neighbouring work-items store and load neighbouring values.
kernel void store(global const double* points, global const int4* mesh, global double* stored) {
  const size_t item = get_global_id(0);
  double matrix[4 * COLUMNS];
  stiffness(points, mesh[item / PER_ELEMENT], item % PER_ELEMENT, matrix);
  for (int k = 0; k < 4 * COLUMNS; ++k) stored[k * get_global_size(0) + item] = matrix[k];
}

kernel void from_store(global const double* stored, global const int4* mesh, A_PARAMETERS) {
  const int element = A_element(get_global_id(0) / PER_ELEMENT), first = get_global_id(0) % PER_ELEMENT;
  double matrix[4 * COLUMNS];
  for (int k = 0; k < 4 * COLUMNS; ++k) {
    matrix[k] = stored[((size_t)k * ELEMENTS + max(element, 0)) * PER_ELEMENT + first];
  }
  SCATTER_ALL(matrix);
}
