// What the host hands to the kernels. Both compile this file.

enum {
  kLanes = 64,    // The work-items of every group.
  kTileEdge = 8,  // A group of collocate owns a cube of points, and each work-item a column of it.
  kTilePoints = 512,
  kRegionEdge = 32,  // The host lists tasks for these larger cubes, and a tile picks its own from the list.
  kMaxAddedDegree = 4,  // By derivatives and factors.
  kDensityLanes = 4,
  kMaxShears = 8,
  kPairResults = 15,  // The forces on both atoms, and the virial.
  kNoSphere = -1
};

// The kernels are compiled for each, with its number as KIND.
enum SphereKind {
  kRounded,
  kTrue,
  kSteep  // True, with an exponent too large for a recurrence across a tile.
};

typedef struct {
  double exponent;
  int min_l, max_l;
  int first_function, functions;  // Those of its set.
  int atom_functions;
  int sphi, sphi_stride;  // Where its coefficients begin, and the distance between two functions' rows.
  int unused;
} Primitive;

// The substitution target <- target + factor * source among a polynomial's variables.
typedef struct {
  int target, source;
  double factor;
} Shear;

typedef struct {
  double step[3][3];            // From a point to the next, along each axis of the grid.
  double metric[3][3];          // The steps' scalar products.
  double points_per_radius[3];  // How far a sphere reaches along each axis.
  double tile_radius;           // Of a sphere that holds a tile and one more point along each axis.
  // Scaling the variables, and then these shears, turn a polynomial in x, y and z into one in steps.
  double scale[3];
  Shear shears[kMaxShears];
  long start;  // Of its points, in one array for all levels.
  int shear_count;
  int period[3], points[3], border[3];
} Level;

// Its function is exp(-exponent * r^2) times a polynomial about the product's centre. A task with a sphere
// has the rounded set of points, and lengths in space; one without has the true sphere, and lengths in steps.
typedef struct {
  double offset[3];  // Of the centre from the point `corner`.
  double rab[3];
  double exponent, radius;
  int corner[3];
  int level;
  int a, b;  // Primitives.
  int block;
  // A place in the table of rounded spheres: the greatest distance along x, y and z, and then for each
  // distance along y and x that along z, or -1. Points corner - d and corner + 1 + d have the distance d.
  // The table begins with a -1.
  int sphere;
  int polynomial[kMaxAddedDegree +
                 1];  // Where its coefficients or moments are, by the degree that a call adds.
  int integrals;      // Where its matrix over Cartesian functions is.
  short degree, border_mask, a_is_fastest, weight;
} Task;

// What is done to a primitive along each axis: derivatives, and then factors of the distance from its atom.
typedef struct {
  int derivatives[3], factors[3];
} Operator;

typedef struct {
  double weight;
  Operator a, b;
  int same_axes;  // A bit for each axis along which the term before has the same operators.
  int unused;
  int times_exponent;  // Whether the weight includes a's exponent.
  int result;          // -1 for the density or the matrix, or one of the kPairResults.
} Term;

// One period's image of a task, in a region.
typedef struct __attribute__((aligned(16))) {
  int task;
  short corner[3];  // From the region's first point.
  short unused;
  float radius;
} Image;

// A group of collocate takes the index-th of `count` equal shares of the images in its tile's region.
typedef struct {
  int origin[3];
  int level, region;
  int index, count;
} TileShare;

// Up to kLanes elements of a block of the matrix, and the range of its tasks.
typedef struct {
  int begin, end;
  int first_element, size;
} BlockRange;
