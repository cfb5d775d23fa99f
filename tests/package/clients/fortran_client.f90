! Two OpenMP threads start ACC in DBCSR's order, and each runs a stack on a stream of its own.
program fortran_client
  use, intrinsic :: iso_c_binding
  use omp_lib, only: omp_get_thread_num
  implicit none

  interface
    integer(c_int) function acc_init() bind(c, name="c_dbcsr_acc_init")
      import
    end function
    integer(c_int) function acc_finalize() bind(c, name="c_dbcsr_acc_finalize")
      import
    end function
    integer(c_int) function set_active_device(device) bind(c, name="c_dbcsr_acc_set_active_device")
      import
      integer(c_int), value :: device
    end function
    integer(c_int) function stream_create(stream, name, priority) bind(c, name="c_dbcsr_acc_stream_create")
      import
      type(c_ptr) :: stream
      character(kind=c_char) :: name(*)
      integer(c_int), value :: priority
    end function
    integer(c_int) function stream_sync(stream) bind(c, name="c_dbcsr_acc_stream_sync")
      import
      type(c_ptr), value :: stream
    end function
    integer(c_int) function stream_destroy(stream) bind(c, name="c_dbcsr_acc_stream_destroy")
      import
      type(c_ptr), value :: stream
    end function
    integer(c_int) function dev_allocate(memory, bytes) bind(c, name="c_dbcsr_acc_dev_mem_allocate")
      import
      type(c_ptr) :: memory
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function dev_deallocate(memory) bind(c, name="c_dbcsr_acc_dev_mem_deallocate")
      import
      type(c_ptr), value :: memory
    end function
    integer(c_int) function upload(from, to, bytes, stream) bind(c, name="c_dbcsr_acc_memcpy_h2d")
      import
      type(c_ptr), value :: from, to, stream
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function download(from, to, bytes, stream) bind(c, name="c_dbcsr_acc_memcpy_d2h")
      import
      type(c_ptr), value :: from, to, stream
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function process(host_stack, stack, entries, datatype, a, b, c, m, n, k, largest, uniform, &
                                    stack_stream, c_stream) bind(c, name="libsmm_acc_process")
      import
      integer(c_int) :: host_stack(*)
      type(c_ptr), value :: stack, a, b, c, stack_stream, c_stream
      integer(c_int), value :: entries, datatype, m, n, k, largest, uniform
    end function
  end interface

  real(c_double) :: results(0:1) = 0

  !$omp parallel num_threads(2)
  call check(set_active_device(0))
  !$omp barrier
  !$omp master
  call check(acc_init())
  !$omp end master
  !$omp barrier
  results(omp_get_thread_num()) = product_on_device(omp_get_thread_num() + 2.0_c_double, 7.0_c_double)
  !$omp end parallel
  call check(acc_finalize())
  print "(i0, ' and ', i0)", nint(results)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status < 0) error stop "an ACC call failed"
  end subroutine

  real(c_double) function product_on_device(a, b)
    real(c_double), intent(in) :: a, b
    integer(c_int), parameter :: real_8 = 3, largest_kernel = 80
    real(c_double), target :: values(3)
    integer(c_int), target :: offsets(3)
    type(c_ptr) :: stream, data, stack

    values = [a, b, 0.0_c_double]
    offsets = [1, 2, 3]
    call check(stream_create(stream, "thread"//c_null_char, -1))
    call check(dev_allocate(data, c_sizeof(values)))
    call check(dev_allocate(stack, c_sizeof(offsets)))
    call check(upload(c_loc(values), data, c_sizeof(values), stream))
    call check(upload(c_loc(offsets), stack, c_sizeof(offsets), stream))
    call check(process([1, 1, 1, offsets, 1], stack, 1, real_8, data, data, data, 1, 1, 1, largest_kernel, 1, &
                       stream, stream))
    call check(download(data, c_loc(values), c_sizeof(values), stream))
    call check(stream_sync(stream))
    call check(dev_deallocate(stack))
    call check(dev_deallocate(data))
    call check(stream_destroy(stream))
    product_on_device = values(3)
  end function
end program
