# Makes HIP's headers from CUDA's, so that the two cannot drift apart.

# Rewrites the text in this variable. Each word is CUDA's=HIP's, and they apply in this order.
function(accord_in_hip_words variable)
  set(words
      cuda_runtime.h=hip/hip_runtime.h cuComplex.h=hip/hip_complex.h cublas_v2.h=hipblas/hipblas.h
      cufft.h=hipfft/hipfft.h cudaErrorMemoryAllocation=hipErrorOutOfMemory
      cudaErrorInitializationError=hipErrorNotInitialized cudaErrorCudartUnloading=hipErrorDeinitialized
      InvalidResourceHandle=InvalidHandle DeviceUninitialized=InvalidContext InvalidKernelImage=InvalidImage
      SymbolNotFound=NotFound NoKernelImageForDevice=NoBinaryForGpu LaunchTimeout=LaunchTimeOut
      ECCUncorrectable=ECCNotCorrectable InvalidPtx=InvalidKernelFile cudaDeviceProp=hipDeviceProp_t
      cudaPointerAttributes=hipPointerAttribute_t cudaDeviceAttr=hipDeviceAttribute_t "cudaLimit =hipLimit_t "
      cudaDevAttrMultiProcessorCount=hipDeviceAttributeMultiprocessorCount cudaDevAttr=hipDeviceAttribute
      cudaHostAlloc=hipHostMalloc cudaFreeHost=hipHostFree GetPTX=GetCode GetCUBIN=GetBitcode
      CUBLAS_STATUS_LICENSE_ERROR=HIPBLAS_STATUS_HANDLE_IS_NULLPTR CUFFT_INVERSE=HIPFFT_BACKWARD
      cuda=hip nvrtc=hiprtc NVRTC=HIPRTC cublas=hipblas CUBLAS=HIPBLAS cufft=hipfft CUFFT=HIPFFT
      cuC=hipC cuDoubleC=hipDoubleC cuFloatC=hipFloatC)
  set(text "${${variable}}")
  foreach(word IN LISTS words)
    string(REPLACE "=" ";" word "${word}")
    string(REPLACE ${word} text "${text}")
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

foreach(pair IN ITEMS accord/cuda_api.h=accord/hip_api.h nvrtc.h=hip/hiprtc.h cuComplex.h=hip/hip_complex.h
                      cublas_v2.h=hipblas/hipblas.h cufft.h=hipfft/hipfft.h)
  string(REPLACE "=" ";" pair ${pair})
  list(POP_FRONT pair original twin)
  file(READ include/${original} text)
  accord_in_hip_words(text)
  accord_toolkit_file(include/${twin} "${text}")
endforeach()
