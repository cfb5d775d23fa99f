repo:
  namespace: accord
  api: v2.0
