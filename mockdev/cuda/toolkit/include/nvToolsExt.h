/* Accord's stand-in for NVTX and ROCTX. Ranges and marks go to the trace, and names to findings too. */
#pragma once

#include <accord/vectors.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };
enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE
};

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
  } message;
} nvtxEventAttributes_t;

struct CUstream_st;

ACCORD_BEGIN_C
int nvtxRangePushA(const char* name);
int nvtxRangePushEx(const nvtxEventAttributes_t* attributes);
int nvtxRangePop(void);
void nvtxMarkA(const char* name);
void nvtxNameOsThreadA(uint32_t thread, const char* name);
void nvtxNameCudaStreamA(struct CUstream_st* stream, const char* name);
int roctxRangePushA(const char* name);
int roctxRangePop(void);
void roctxMarkA(const char* name);
ACCORD_END_C

#define nvtxRangePush nvtxRangePushA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA
#define roctxRangePush roctxRangePushA
#define roctxMark roctxMarkA
